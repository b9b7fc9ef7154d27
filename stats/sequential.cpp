#include "stats/sequential.h"

#include <cmath>

namespace drop7 {

double StageRule::upper_bound() const { return std::log((1 - beta) / alpha); }
double StageRule::lower_bound() const { return std::log(beta / (1 - alpha)); }

double StageRule::expected_games(double effect, bool real) const {
  const double passing = real ? 1 - beta : alpha;
  const double drift = (real ? 0.5 : -0.5) * effect * effect;
  return (passing * upper_bound() + (1 - passing) * lower_bound()) / drift;
}

std::string to_text(StageOutcome outcome) {
  if (outcome == StageOutcome::kInconclusive) return "inconclusive";
  return outcome == StageOutcome::kPassed ? "passed" : "failed";
}

void SequentialTest::add(double difference) {
  if (decided()) return;
  const double surprise = difference - mean_;
  mean_ += surprise / static_cast<double>(++games_);
  squares_ += surprise * (difference - mean_);
  if (games_ < kLeastGames) return;
  const double ratio = log_likelihood_ratio();
  if (ratio >= rule_.upper_bound()) outcome_ = StageOutcome::kPassed;
  if (ratio <= rule_.lower_bound()) outcome_ = StageOutcome::kFailed;
}

double SequentialTest::log_likelihood_ratio() const {
  const auto games = static_cast<double>(games_);
  // Differences that never vary count as one standard deviation, in the direction of their sign.
  const double sd = squares_ > 0 ? std::sqrt(squares_ / (games - 1)) : std::abs(mean_);
  const double observed = sd > 0 ? mean_ / sd : 0;
  return games * effect_ * (observed - effect_ / 2);
}

}  // namespace drop7
