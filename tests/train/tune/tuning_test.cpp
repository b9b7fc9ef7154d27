#include "train/tune/tuning.h"

#include <doctest/doctest.h>

#include "base/files/file.h"
#include "drop7/error.h"
#include "ledger/ledger.h"
#include "search/policies.h"
#include "stats/pcg64.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"

namespace drop7 {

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
