#include "stats/statistics.h"

#include <algorithm>
#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace drop7 {
namespace {

constexpr double kFloorErrors = 1.645;  // standard errors that are seen half the time
constexpr double kPowerErrors = 2.49;   // and four times in five

// NumPy's order: halves down to runs of 128, each added in eight lanes.
double pairwise_sum(std::span<const double> values) {
  constexpr std::size_t kLanes = 8;
  if (values.size() > 128) {
    const std::size_t half = values.size() / 2 / kLanes * kLanes;
    return pairwise_sum(values.first(half)) + pairwise_sum(values.subspan(half));
  }
  const std::size_t whole = values.size() / kLanes * kLanes;
  std::array<double, kLanes> lane{};
  for (std::size_t i = 0; i < whole; i += kLanes) {
    for (std::size_t k = 0; k < kLanes; ++k) lane[k] += values[i + k];
  }
  double sum =
      ((lane[0] + lane[1]) + (lane[2] + lane[3])) + ((lane[4] + lane[5]) + (lane[6] + lane[7]));
  for (const double value : values.subspan(whole)) sum += value;
  return sum;
}

double quantile_of_sorted(std::span<const double> sorted, double p) {
  if (sorted.empty()) return 0;
  const double position = p * static_cast<double>(sorted.size() - 1);
  const auto index = static_cast<std::size_t>(position);
  const double low = sorted[index];
  const double high = sorted[std::min(index + 1, sorted.size() - 1)];
  const double share = position - static_cast<double>(index);
  return share < 0.5 ? low + (high - low) * share : high - (high - low) * (1 - share);
}

std::vector<double> sorted_resample_means(std::span<const double> values,
                                          const BootstrapSettings& settings) {
  Pcg64 random(settings.seed);
  const auto count = static_cast<std::uint32_t>(values.size());
  std::vector<double> resample(count);
  std::vector<double> means(settings.resamples);
  for (double& mean : means) {
    for (double& value : resample) value = values[random.below(count)];
    mean = mean_of(resample);
  }
  std::sort(means.begin(), means.end());
  return means;
}

}  // namespace

double mean_of(std::span<const double> values) {
  return values.empty() ? 0 : pairwise_sum(values) / static_cast<double>(values.size());
}

double sd_of(std::span<const double> values) {
  if (values.size() < 2) return 0;
  const double mean = mean_of(values);
  std::vector<double> squares(values.begin(), values.end());
  for (double& value : squares) value = (value - mean) * (value - mean);
  return std::sqrt(pairwise_sum(squares) / static_cast<double>(values.size() - 1));
}

double standard_error_of(std::span<const double> values) {
  return values.empty() ? 0 : sd_of(values) / std::sqrt(values.size());
}

double quantile_of(std::vector<double> values, double p) {
  std::sort(values.begin(), values.end());
  return quantile_of_sorted(values, p);
}

double t_lower_bound(std::span<const double> values, double alpha) {
  const double t = student_t_quantile(alpha, values.size() - 1);
  return mean_of(values) - t * sd_of(values) / std::sqrt(values.size());
}

std::vector<double> differences_of(std::span<const double> candidate,
                                   std::span<const double> reference) {
  std::vector<double> differences(std::min(candidate.size(), reference.size()));
  for (std::size_t i = 0; i < differences.size(); ++i) differences[i] = candidate[i] - reference[i];
  return differences;
}

std::string to_text(Verdict verdict) {
  if (verdict == Verdict::kInconclusive) return "inconclusive";
  return verdict == Verdict::kSupported ? "supported" : "refuted";
}

Verdict verdict_of(const std::optional<Bounds>& bounds) {
  if (!bounds) return Verdict::kInconclusive;
  if (bounds->bootstrap_lower > 0 && bounds->t_lower > 0) return Verdict::kSupported;
  return bounds->bootstrap_upper < 0 ? Verdict::kRefuted : Verdict::kInconclusive;
}

void Contrast::count_signs(std::span<const double> differences) {
  wins = ties = losses = 0;
  for (const double difference : differences)
    ++(difference > 0 ? wins : difference < 0 ? losses : ties);
}

Contrast contrast_of(std::span<const double> differences, const BootstrapSettings& bootstrap,
                     std::size_t family) {
  Contrast contrast;
  contrast.games = differences.size();
  contrast.mean = mean_of(differences);
  contrast.first_half = mean_of(differences.first(contrast.games / 2));
  contrast.second_half = mean_of(differences.subspan(contrast.games / 2));
  contrast.count_signs(differences);
  if (contrast.games < 2) return contrast;

  contrast.sd = sd_of(differences);
  contrast.floor = kFloorErrors * contrast.sd / std::sqrt(contrast.games);
  const std::vector<double> means = sorted_resample_means(differences, bootstrap);
  const auto bounds_at = [&](double alpha) {
    return Bounds{quantile_of_sorted(means, alpha), quantile_of_sorted(means, 1 - alpha),
                  t_lower_bound(differences, alpha)};
  };
  contrast.bounds = bounds_at(kAlpha);
  contrast.corrected = bounds_at(kAlpha / static_cast<double>(family));
  return contrast;
}

CandidateGate gate_of(const Contrast& contrast, std::span<const double> candidate,
                      std::span<const double> reference, std::uint64_t forfeited) {
  const auto lower_quartile = [](std::span<const double> scores) {
    return quantile_of({scores.begin(), scores.end()}, 0.25);
  };
  return {.lower_bounds = contrast.verdict() == Verdict::kSupported,
          .halves = contrast.first_half > 0 && contrast.second_half > 0,
          .lower_quartile = lower_quartile(candidate) >= lower_quartile(reference),
          .sound_decisions = forfeited == 0};
}

double games_needed(double sd, double effect, std::size_t family) {
  constexpr std::size_t kManyGames = 1'000'000;
  const double correction = student_t_quantile(kAlpha / static_cast<double>(family), kManyGames) -
                            student_t_quantile(kAlpha, kManyGames);
  return std::max(2.0, std::ceil(std::pow((kPowerErrors + correction) * sd / effect, 2)));
}

double visible_effect(double sd, double games) { return kPowerErrors * sd / std::sqrt(games); }

namespace {

// A hash whose constant moves on with every use.
class RunningHash {
 public:
  RunningHash(std::uint32_t constant, std::uint32_t step) : constant_(constant), step_(step) {}

  std::uint32_t operator()(std::uint32_t value) {
    value ^= constant_;
    constant_ *= step_;
    value *= constant_;
    return value ^ value >> 16;
  }

 private:
  std::uint32_t constant_;
  std::uint32_t step_;
};

// As SeedSequence(seed).generate_state(4, uint64).
std::array<std::uint64_t, 4> expand(std::uint64_t seed) {
  RunningHash hash_in(0x43b0d7e5, 0x931e8875);
  std::array<std::uint32_t, 4> pool = {static_cast<std::uint32_t>(seed),
                                       static_cast<std::uint32_t>(seed >> 32), 0, 0};
  for (std::uint32_t& word : pool) word = hash_in(word);
  for (const std::uint32_t& source : pool) {
    for (std::uint32_t& target : pool) {
      if (&source == &target) continue;
      target = 0xca01f9dd * target - 0x4973f715 * hash_in(source);
      target ^= target >> 16;
    }
  }
  RunningHash hash_out(0x8b51f9dd, 0x58f38ded);
  std::array<std::uint64_t, 4> words{};
  for (int half = 0; half < 8; ++half) {
    words[half / 2] |= std::uint64_t{hash_out(pool[half % 4])} << (half % 2 * 32);
  }
  return words;
}

}  // namespace

Pcg64::Pcg64(std::uint64_t seed) {
  const std::array<std::uint64_t, 4> words = expand(seed);
  increment_ = wide(words[2], words[3]) << 1 | 1;
  step();
  state_ += wide(words[0], words[1]);
  step();
}

// Apart from the other statistics, because Boost is slow to compile.

double student_t_quantile(double alpha, std::size_t degrees_of_freedom) {
  const boost::math::students_t distribution(static_cast<double>(degrees_of_freedom));
  return quantile(complement(distribution, alpha));
}

}  // namespace drop7
