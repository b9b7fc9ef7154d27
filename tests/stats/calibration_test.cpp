#include "stats/calibration.h"

#include <doctest/doctest.h>

#include "screen/planner.h"
#include "screen/records/comparison.h"
#include "tests/support/golden.h"

namespace drop7::calibration_test {

TEST_CASE("on real scores each test keeps its promise, and has the power that is planned") {
  const std::vector<SeedOutcomes> scores =
      outcomes_of(read_artifact(testing::source_path("tests/golden/contrast-games.json")),
                  {"", {"fair-d2s7"}, {"fair-d1s7"}}, Scores::kRaw);
  const CalibrationSettings settings{
      .games = 128, .sequential_effect = 0.1, .bootstrap = {.resamples = 200}, .threads = 2};
  for (const NoDifference kind : {NoDifference::kSwapped, NoDifference::kShifted}) {
    for (const PassRate& rate : pass_rates(scores, kind, false, settings)) {
      INFO(rate.test);
      CHECK(rate.keeps_promise(settings.experiments));
    }
  }
  const std::vector<PassRate> power = pass_rates(scores, NoDifference::kSwapped, true, settings);
  CHECK(power.at(0).rate == doctest::Approx(0.8).epsilon(0.03));
  CHECK(power.at(2).rate == doctest::Approx(0.95).epsilon(0.02));
  CHECK(power.at(4).mean_games ==
        doctest::Approx(forecast(10, 1).sequential_games_if_real).epsilon(0.1));
  CHECK_FALSE(power.at(0).keeps_promise(settings.experiments));
}

TEST_CASE("the planner asks for 2.49 standard errors") {
  CHECK(forecast(250'000, 10'000).games == 3876);
  CHECK(visible_effect(250'000, 3876) == doctest::Approx(10'000).epsilon(0.001));
}

}  // namespace drop7::calibration_test
