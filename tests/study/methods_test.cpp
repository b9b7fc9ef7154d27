#include <doctest/doctest.h>

#include "screen/ledger.h"
#include "screen/pcg64.h"
#include "store/file.h"
#include "study/calibration.h"
#include "study/planner.h"
#include "study/tuning.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"

namespace drop7 {

TEST_CASE("on real scores each test keeps its promise, and has the power that is planned") {
  const PairedScores scores =
      paired_scores(read_artifact(testing::source_path("tests/golden/contrast-games.json")),
                    {"", {"fair-d2s7"}, {"fair-d1s7"}}, Scores::kRaw);
  const CalibrationSettings settings{
      .games = 128, .sequential_effect = 0.1, .bootstrap = {.resamples = 200}, .threads = 2};
  for (const NoDifference kind : {NoDifference::kSwapped, NoDifference::kShifted}) {
    for (const PassRate& rate : pass_rates(scores, scores, kind, false, settings)) {
      INFO(rate.test);
      CHECK(rate.keeps_promise(settings.experiments));
    }
  }
  const std::vector<PassRate> power =
      pass_rates(scores, scores, NoDifference::kSwapped, true, settings);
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

TEST_CASE("SPSA climbs a noisy hill, within its bounds") {
  std::vector<Knob> knobs =
      parse_knobs({"x", "Y:1", "z:1:0:2"}, {{"x", 4}, {"y", 0}, {"z", 1}, {"fixed", 5}});
  const auto height = [](const Parameters& at) {
    const auto miss = [&](const char* name, double best) {
      return (at.at(name) - best) * (at.at(name) - best);
    };
    return -miss("x", 7) - miss("y", -3) - miss("z", 3);
  };
  Pcg64 noise(1);
  for (int iteration = 0; iteration < 400; ++iteration) {
    spsa_step(knobs, iteration, {400}, [&](const Parameters& a, const Parameters& b) {
      std::vector<double> differences(16, height(a) - height(b));
      for (double& difference : differences) difference += noise.below(41) - 20.0;
      return differences;
    });
  }
  CHECK(knobs[0].value == doctest::Approx(7).epsilon(0.1));
  CHECK(knobs[1].value == doctest::Approx(-3).epsilon(0.2));
  CHECK(knobs[2].value > 1.5);
  CHECK(knobs[2].value <= 2);
  for (const char* text : {"y", "w", "x:0", "x:1:5:6", "x:1:2", "x:one"}) {
    CHECK_THROWS_AS(parse_knobs({text}, {{"x", 4}, {"y", 0}}), UserError);
  }
}

TEST_CASE("tuning reads a lease of its own, and a stored run resumes on the same path") {
  const testing::TempFolder folder;
  TuningSettings settings{.policy = {"fair-d1"},
                          .knobs = {"solid_cells"},
                          .schedule = {4},
                          .games = 8,
                          .seeds = SeedRange{0x01540000, 32},
                          .out = folder / "whole",
                          .ledger = folder / "ledger"};
  const Tuned whole = tune(settings);
  CHECK(whole.values.at("solid_cells") != -620);
  CHECK(Ledger(settings.ledger).leases().at(0).role == "tuning");
  CHECK(make_policy({"fair-d1", settings.out / kTunedWeightsFile})
            ->info()
            .parameters.at("solid_cells") == whole.values.at("solid_cells"));

  // The sample is this run after two iterations.
  settings.out = folder.path();
  folder.write(kTuningFile, read_file(testing::source_path("tests/formats/tuning-v1.json")));
  CHECK(tune(settings).values == whole.values);
  CHECK(Ledger(settings.ledger).leases().size() == 1);
  settings.move_cap = 9;
  CHECK_THROWS_WITH(tune(settings), doctest::Contains("move_cap has changed"));
}

}  // namespace drop7
