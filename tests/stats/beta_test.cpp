#include "stats/beta.h"

#include <doctest/doctest.h>

#include "stats/calibration.h"
#include "stats/pcg64.h"

namespace drop7::beta_test {
namespace {

// Scores that are skewed, and 0.4 times their luck.
FittedArm sample_arm(double sign, std::uint64_t seed, std::size_t games) {
  Pcg64 random(seed);
  FittedArm arm{.sign = sign, .scores = {}, .luck = {}, .given_beta = 1};
  for (std::size_t game = 0; game < games; ++game) {
    arm.luck.push_back(1.0 * random.below(100) * random.below(100) - 49.5 * 49.5);
    arm.scores.push_back(5000 + 0.4 * arm.luck.back() + random.below(500));
  }
  return arm;
}

TEST_CASE("a game's beta is near the slope, and owes nothing to that game") {
  FittedArm arm = sample_arm(1, 1, 100);
  for (const BetaRule rule : {BetaRule::kOtherGames, BetaRule::kEarlierGames}) {
    const std::vector<double> before = betas_by(rule, 1, arm.scores, arm.luck);
    FittedArm changed = arm;
    changed.scores[50] = changed.luck[50] = 1e4;
    const std::vector<double> after = betas_by(rule, 1, changed.scores, changed.luck);
    CHECK(before[50] == doctest::Approx(0.4).epsilon(0.03));
    CHECK(after[50] == doctest::Approx(before[50]).epsilon(1e-12));
    CHECK(after[51] != doctest::Approx(before[51]));
    CHECK((after[20] == before[20]) == (rule == BetaRule::kEarlierGames));
  }
  arm.scores.resize(BetaFit::kLeastGames);
  CHECK(betas_by(BetaRule::kOtherGames, 1, arm.scores, arm.luck).back() == 1);
}

TEST_CASE("tests keep their promises when every experiment fits its own betas") {
  const std::vector arms = {sample_arm(1, 1, 2000), sample_arm(-1, 2, 2000)};
  const PairedScores scores{arms[0].scores, arms[1].scores};
  const CalibrationSettings settings{
      .games = 32, .sequential_effect = 0.2, .bootstrap = {.resamples = 200}, .threads = 2};
  for (const NoDifference kind : {NoDifference::kSwapped, NoDifference::kShifted}) {
    for (const PassRate& rate : pass_rates(scores, scores, kind, false, settings, arms))
      CHECK_MESSAGE(rate.keeps_promise(settings.experiments), rate.test);
  }
  CHECK(pass_rates(scores, scores, NoDifference::kSwapped, true, settings, arms).at(0).rate > 0.7);
}

}  // namespace
}  // namespace drop7::beta_test
