#include "stats/calibration.h"

#include <array>
#include <atomic>
#include <cmath>
#include <numeric>

#include "base/runtime/host.h"
#include "base/runtime/parallel.h"
#include "base/runtime/progress.h"
#include "drop7/error.h"
#include "stats/beta.h"
#include "stats/pcg64.h"

namespace drop7 {
namespace {

void append(std::vector<double>& values, const std::vector<double>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

void subtract(std::vector<double>& values, double amount) {
  for (double& value : values) value -= amount;
}

// Real games, with no true difference between the arms.
class Population {
 public:
  Population(const PairedScores& raw, std::vector<FittedArm> arms, NoDifference kind)
      : raw_(raw), arms_(std::move(arms)) {
    if (kind == NoDifference::kSwapped) {
      append(raw_.candidate, raw.reference);
      append(raw_.reference, raw.candidate);
      const std::vector<FittedArm> unswapped = arms_;
      for (std::size_t i = 0; i < arms_.size(); ++i) {
        const FittedArm& opposite = unswapped[(i + arms_.size() / 2) % arms_.size()];
        append(arms_[i].scores, opposite.scores);
        append(arms_[i].luck, opposite.luck);
      }
    }
    subtract(raw_.candidate, mean_of(raw_.differences()));
    // With every mean at 0, the arms are level whatever their betas.
    for (FittedArm& arm : arms_) {
      subtract(arm.scores, mean_of(arm.scores));
      subtract(arm.luck, mean_of(arm.luck));
    }
    std::vector<std::uint32_t> all(raw_.candidate.size());
    std::iota(all.begin(), all.end(), 0);
    sd_ = sd_of(differences_on(all, 0));
  }

  double sd() const { return sd_; }

  // Whether the verdict is supported, and whether the gate passes.
  std::pair<bool, bool> screen(double effect, Pcg64& random,
                               const CalibrationSettings& settings) const {
    PairedScores raw;
    std::vector<std::uint32_t> pairs(settings.games);
    for (std::uint32_t& pair : pairs) {
      pair = random.below(raw_.candidate.size());
      raw.candidate.push_back(raw_.candidate[pair] + effect);
      raw.reference.push_back(raw_.reference[pair]);
    }
    const std::vector<double> differences = differences_on(pairs, effect);
    if (t_lower_bound(differences) <= 0) return {false, false};  // whatever the bootstrap says
    const Contrast contrast = contrast_of(differences, settings.bootstrap);
    return {contrast.verdict() == Verdict::kSupported,
            gate_of(contrast, raw.candidate, raw.reference, 0).passes()};
  }

  SequentialTest stage(const StageRule& rule, double effect, Pcg64& random,
                       const CalibrationSettings& settings) const {
    SequentialTest test(rule, settings.sequential_effect);
    std::vector<BetaFit> fits(arms_.size());
    for (int game = 0; game < settings.stage_games && !test.decided(); ++game) {
      const std::uint32_t pair = random.below(raw_.candidate.size());
      double difference = effect;
      for (std::size_t i = 0; i < arms_.size(); ++i) {
        const FittedArm& arm = arms_[i];
        difference += arm.sign * (arm.scores[pair] - fits[i].beta(arm.given_beta) * arm.luck[pair]);
        fits[i].add(arm.scores[pair], arm.luck[pair]);
      }
      test.add(difference);
    }
    return test;
  }

 private:
  std::vector<double> differences_on(const std::vector<std::uint32_t>& pairs, double effect) const {
    std::vector<double> differences(pairs.size(), effect);
    std::vector<double> scores(pairs.size());
    std::vector<double> luck(pairs.size());
    for (const FittedArm& arm : arms_) {
      for (std::size_t i = 0; i < pairs.size(); ++i) {
        scores[i] = arm.scores[pairs[i]];
        luck[i] = arm.luck[pairs[i]];
      }
      const std::vector<double> betas =
          betas_by(BetaRule::kOtherGames, arm.given_beta, scores, luck);
      for (std::size_t i = 0; i < pairs.size(); ++i)
        differences[i] += arm.sign * (scores[i] - betas[i] * luck[i]);
    }
    return differences;
  }

  PairedScores raw_;
  std::vector<FittedArm> arms_;
  double sd_;
};

struct Tally {
  const char* test;
  double promise;
  std::atomic<std::uint64_t> passes = 0;
  std::atomic<std::uint64_t> games = 0;

  void add(bool passed, std::uint64_t played) {
    passes += passed ? 1 : 0;
    games += played;
  }
};

}  // namespace

bool PassRate::keeps_promise(int experiments) const {
  return rate <= promise + 3 * std::sqrt(promise * (1 - promise) / experiments);
}

std::vector<PassRate> pass_rates(const PairedScores& raw, const PairedScores& deciding,
                                 NoDifference kind, bool real_effect,
                                 const CalibrationSettings& settings,
                                 std::vector<FittedArm> fitted) {
  if (sd_of(deciding.differences()) == 0)
    throw UserError("the differences never vary, so there is nothing to resample");
  if (fitted.empty()) {
    const std::vector<double> no_luck(deciding.candidate.size());
    fitted = {{1, deciding.candidate, no_luck}, {-1, deciding.reference, no_luck}};
  }
  const Population population(raw, std::move(fitted), kind);
  const double sd = real_effect ? population.sd() : 0;
  std::array<Tally, 5> tallies = {{{"verdict supported", kAlpha},
                                   {"gate", kAlpha},
                                   {"short stage", kStages[0].alpha},
                                   {"held-out stage", kStages[1].alpha},
                                   {"both stages", kStages[0].alpha * kStages[1].alpha}}};
  ProgressMeter meter("Simulating", settings.experiments, "experiments");
  parallel_for(settings.threads, settings.experiments, [&](std::uint64_t experiment) {
    if (stop_requested()) throw Interrupted("interrupted in the simulation");
    Pcg64 random(experiment);
    const auto [supported, gate] =
        population.screen(visible_effect(sd, settings.games), random, settings);
    tallies[0].add(supported, settings.games);
    tallies[1].add(gate, settings.games);
    const SequentialTest first =
        population.stage(kStages[0], sd * settings.sequential_effect, random, settings);
    const SequentialTest second =
        population.stage(kStages[1], sd * settings.sequential_effect, random, settings);
    tallies[2].add(first.passed(), first.games());
    tallies[3].add(second.passed(), second.games());
    tallies[4].add(first.passed() && second.passed(),
                   first.games() + (first.passed() ? second.games() : 0));
    meter.advance();
  });
  std::vector<PassRate> rates;
  rates.reserve(tallies.size());
  for (const Tally& tally : tallies) {
    rates.push_back({tally.test, tally.promise,
                     static_cast<double>(tally.passes) / settings.experiments,
                     static_cast<double>(tally.games) / settings.experiments});
  }
  return rates;
}

}  // namespace drop7
