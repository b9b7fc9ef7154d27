#include "train/tune/tuning.h"

#include <doctest/doctest.h>

#include <cmath>

#include "analysis/regret.h"
#include "base/files/file.h"
#include "drop7/error.h"
#include "play/ledger/ledger.h"
#include "search/fair/leaf.h"
#include "search/policies.h"
#include "search/registry.h"
#include "stats/statistics.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"

namespace drop7::tune_tuning_test {

TuningJob tuning_of(const PolicySpec& policy, const std::string& knob, int iterations,
                    const testing::TempFolder& folder) {
  TuningJob job;
  job.policy = policy;
  job.knobs = {knob};
  job.schedule.iterations = iterations;
  job.out = folder / "run";
  job.ledger = folder / "ledger";
  return job;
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
  TuningJob settings = tuning_of({"fair-d1"}, "solid_cells", 4, folder);
  settings.games = 8;
  settings.seeds = {0x01540000, 32};
  const Tuned whole = tune(settings);
  CHECK(whole.values.at("solid_cells") != -620);
  CHECK(Ledger(settings.ledger).leases().at(0).role == "tuning");
  CHECK(make_policy({"fair-d1", settings.out / kTunedWeightsFile})
            ->info()
            .parameters.at("solid_cells") == whole.values.at("solid_cells"));

  folder.write("run/weights.txt", "roughness 1");
  tune(settings);
  CHECK(folder.read("run/weights.txt") == "roughness 1");

  // The sample is this run after two iterations.
  settings.out = folder.path();
  folder.write(kTuningFile, read_file(testing::source_path("tests/formats/tuning-v1.json")));
  CHECK(tune(settings).values == whole.values);
  CHECK(Ledger(settings.ledger).leases().size() == 1);
  settings.move_cap = 9;
  CHECK_THROWS_WITH(tune(settings), doctest::Contains("--move-cap has changed"));
}

TEST_CASE("the tuner keeps to a parameter's declared range, and moves a whole one by at least 1") {
  const PolicyInfo best = make_policy({"value-selective"})->info();
  std::vector<Knob> knobs = parse_knobs({"depth", "inner_width:0.1", "narrowing:5"},
                                        best.parameters, policy_parameters("value-selective"));
  for (int iteration = 0; iteration < 30; ++iteration) {
    spsa_step(knobs, iteration, {30}, [](const Parameters& a, const Parameters& b) {
      for (const Parameters& side : {a, b})
        CHECK_NOTHROW(make_policy({.policy = "value-selective", .parameters = side}));
      CHECK(a.at("inner_width") != b.at("inner_width"));
      return std::vector<double>{a.at("depth") - b.at("depth"), 1};
    });
  }
  CHECK(values_of(knobs).at("depth") == std::round(knobs[0].value));
}

TEST_CASE("tuning fits its beta, so the policy's usual one does not move the result") {
  const testing::TempFolder folder;
  const auto tuned_with = [&](double usual_beta, const std::string& out, bool luck = true) {
    register_leaf({.name = "mine", .load = load_fair_leaf, .usual_betas = {usual_beta}});
    TuningJob job = tuning_of({"mine-d1"}, "solid_cells", 2, folder);
    job.games = 8;
    job.seeds = {0x01540000, 16};
    job.luck = luck;
    job.out = folder / out;
    const Tuned tuned = tune(job);
    unregister_name("mine");
    return tuned.values;
  };
  const Parameters fitted = tuned_with(0.1, "low");
  CHECK(tuned_with(5, "high") == fitted);
  CHECK(tuned_with(5, "raw", false) != fitted);
}

TEST_CASE("a number that its steps could not change is not tuned") {
  const testing::TempFolder folder;
  TuningJob settings = tuning_of({"value-direct"}, "doubt", 2, folder);
  settings.move_cap = 20;
  CHECK_THROWS_WITH(tune(settings), doctest::Contains("has no parameter 'doubt'"));
  settings.policy = {.policy = "value-selective", .parameters = {{"depth", 1}}};
  CHECK_THROWS_WITH(tune(settings), doctest::Contains("doubt changed no move or value"));
  settings.knobs = {"samples:0.1"};
  CHECK_THROWS_WITH(tune(settings), doctest::Contains("samples is a whole number"));
}

TEST_CASE("tuning on regret lowers it, and spends the suite as evidence") {
  const testing::TempFolder folder;
  const PolicySpec start{.policy = "fair-d1", .parameters = {{"direct_potential", 200}}};
  const Suite suite = builtin_suite();
  const auto regret = [&](const PolicySpec& spec) {
    return mean_loss(
               regrets_of(*make_policy(spec), std::span(suite.positions).last(4000), 2).losses)
        .mean;
  };
  CHECK(suite_read_before(suite, {}, folder / "ledger").empty());
  TuningJob job = tuning_of(start, "direct_potential:200", 10, folder);
  job.objective = "regret";
  tune(job);
  const PolicySpec tuned{"fair-d1", folder / "run" / kTunedWeightsFile};
  CHECK(regret(tuned) < regret(start));
  CHECK(suite_read_before(suite, {}, folder / "ledger").size() == 1);
  CHECK(suite_read_before(suite, make_policy(tuned)->info(), folder / "another").size() == 1);
}

}  // namespace drop7::tune_tuning_test
