#include "stats/beta.h"

#include <doctest/doctest.h>

#include "stats/calibration.h"
#include "stats/statistics.h"

namespace drop7::beta_test {
namespace {

struct Arm {
  std::vector<double> scores;
  std::vector<double> luck;
};

// Scores that are skewed, and 0.4 times their luck.
Arm sample_arm(std::uint64_t seed, std::size_t games) {
  Pcg64 random(seed);
  Arm arm;
  for (std::size_t game = 0; game < games; ++game) {
    arm.luck.push_back(1.0 * random.below(100) * random.below(100) - 49.5 * 49.5);
    arm.scores.push_back(5000 + 0.4 * arm.luck.back() + random.below(500));
  }
  return arm;
}

TEST_CASE("a game's beta is near the slope, and owes nothing to that game") {
  Arm arm = sample_arm(1, 100);
  for (const BetaRule rule : {BetaRule::kOtherGames, BetaRule::kEarlierGames}) {
    const std::vector<double> before = betas_by(rule, 1, arm.scores, arm.luck);
    Arm changed = arm;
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
  const Arm a = sample_arm(1, 2000);
  const Arm b = sample_arm(2, 2000);
  std::vector<SeedOutcomes> distinct;
  std::vector<SeedOutcomes> alike;  // in which nine pairs of ten are identical
  for (std::size_t i = 0; i < a.scores.size(); ++i) {
    const ArmOutcome first{a.scores[i], a.luck[i], 1, true, 0};
    distinct.push_back({first, {b.scores[i], b.luck[i], 1, true, 1}});
    alike.push_back(i % 10 == 0 ? distinct.back() : SeedOutcomes{first, first});
  }
  const CalibrationSettings settings{
      .games = 32, .sequential_effect = 0.2, .bootstrap = {.resamples = 200}, .threads = 2};
  for (const NoDifference kind : {NoDifference::kSwapped, NoDifference::kShifted}) {
    for (const auto& seeds : {distinct, alike}) {
      for (const PassRate& rate : pass_rates(seeds, kind, false, settings))
        CHECK_MESSAGE(rate.keeps_promise(settings.experiments), rate.test);
    }
  }
  CHECK(pass_rates(distinct, NoDifference::kSwapped, true, settings).at(0).rate > 0.7);
}

}  // namespace
}  // namespace drop7::beta_test
