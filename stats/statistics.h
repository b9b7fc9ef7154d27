// Means, quantiles and bounds. The figures equal NumPy's to the last digit, so the order of
// additions is fixed.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "stats/contrast.h"

namespace drop7 {

// Each is 0 where there are too few values to define it.
double mean_of(std::span<const double> values);
double sd_of(std::span<const double> values);  // with n - 1
double standard_error_of(std::span<const double> values);
// Linear between the two neighbours of position p × (count - 1).
double quantile_of(std::vector<double> values, double p);

// The value that Student's t exceeds with probability `alpha`.
double student_t_quantile(double alpha, std::size_t degrees_of_freedom);
// Of the mean of at least two values.
double t_lower_bound(std::span<const double> values, double alpha = kAlpha);

std::vector<double> differences_of(std::span<const double> candidate,
                                   std::span<const double> reference);

struct PairedScores {
  std::vector<double> candidate;
  std::vector<double> reference;

  std::vector<double> differences() const { return differences_of(candidate, reference); }
};

// The games that show a true difference of `effect` four times in five, with bounds corrected for a
// `family` of contrasts; and the reverse, for one.
double games_needed(double sd, double effect, std::size_t family = 1);
double visible_effect(double sd, double games);

// The random numbers of NumPy's default_rng(seed), so that a bootstrap can be repeated there.
class Pcg64 {
 public:
  explicit Pcg64(std::uint64_t seed);

  // As integers(0, count), for a count of at least 1.
  std::uint32_t below(std::uint32_t count) {
    std::uint64_t product = std::uint64_t{draw()} * count;
    if (static_cast<std::uint32_t>(product) < count) {
      const std::uint32_t rejected = -count % count;
      while (static_cast<std::uint32_t>(product) < rejected)
        product = std::uint64_t{draw()} * count;
    }
    return static_cast<std::uint32_t>(product >> 32);
  }

 private:
  using Wide = unsigned __int128;

  static constexpr Wide wide(std::uint64_t high, std::uint64_t low) {
    return Wide{high} << 64 | low;
  }

  void step() { state_ = state_ * wide(0x2360ed051fc65da4, 0x4385df649fccf645) + increment_; }

  // The low half of an output, then the high half.
  std::uint32_t draw() {
    has_high_half_ = !has_high_half_;
    if (!has_high_half_) return static_cast<std::uint32_t>(output_ >> 32);
    step();
    const auto folded = static_cast<std::uint64_t>(state_ >> 64 ^ state_);
    const auto rotation = static_cast<unsigned>(state_ >> 122);
    output_ = folded >> rotation | folded << (-rotation & 63);
    return static_cast<std::uint32_t>(output_);
  }

  Wide state_ = 0;
  Wide increment_ = 0;
  std::uint64_t output_ = 0;
  bool has_high_half_ = false;
};

}  // namespace drop7
