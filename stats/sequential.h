#pragma once

// The sequential probability ratio test of a two-stage screen.

#include <array>
#include <cstdint>
#include <string>

namespace drop7 {

constexpr double kDefaultSequentialEffect = 0.05;  // in standard deviations of the differences

struct StageRule {
  const char* name;
  double alpha;  // the chance of passing with no effect
  double beta;   // the chance of failing with the stated effect

  double upper_bound() const;
  double lower_bound() const;
  // Wald's approximation, if the stated effect is real or if there is none.
  double expected_games(double effect, bool real) const;
};

constexpr std::array<StageRule, 2> kStages = {{{"short", 0.05, 0.05}, {"held-out", 0.05, 0.25}}};

// A stage that is undecided when its seeds run out is inconclusive.
enum class StageOutcome { kInconclusive, kPassed, kFailed };
std::string to_text(StageOutcome outcome);

// Weighs no effect against `effect`, with the standard deviation estimated from the differences.
class SequentialTest {
 public:
  // No bound is read earlier, because the standard deviation is still too rough.
  static constexpr std::uint64_t kLeastGames = 32;

  SequentialTest(const StageRule& rule, double effect) : rule_(rule), effect_(effect) {}

  // Takes differences in seed order, and ignores any that come after the decision.
  void add(double difference);

  const StageRule& rule() const { return rule_; }
  StageOutcome outcome() const { return outcome_; }
  bool decided() const { return outcome_ != StageOutcome::kInconclusive; }
  bool passed() const { return outcome_ == StageOutcome::kPassed; }
  std::uint64_t games() const { return games_; }
  double mean() const { return mean_; }
  double log_likelihood_ratio() const;

 private:
  StageRule rule_;
  double effect_;
  StageOutcome outcome_ = StageOutcome::kInconclusive;
  std::uint64_t games_ = 0;
  double mean_ = 0;
  double squares_ = 0;  // about the mean
};

}  // namespace drop7
