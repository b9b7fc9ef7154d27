#include <fmt/format.h>

#include "stats/calibration.h"
#include "tools/cli/shared_options.h"

namespace drop7::calibrate_command {
namespace {

struct Options {
  ComparisonOptions comparison;
  CalibrationSettings settings;
};

void calibrate(const Options& options) {
  const ContrastPlan plan = options.comparison.plan();
  const std::vector<ArmGames> arms = read_artifacts(options.comparison.files);
  std::vector<SeedOutcomes> seeds = outcomes_of(arms, plan, options.comparison.scores());
  for (std::size_t i = 0; const std::string& name : plan.arms()) {
    const ArmGames& arm = arm_named(arms, name);
    for (SeedOutcomes& seed : seeds) {
      seed[i].beta = arm.beta.value_or(0);
      seed[i].is_fitted = arm.beta_rule != BetaRule::kFixed;
    }
    ++i;
  }
  const CalibrationSettings& settings = options.settings;
  const std::vector<PassRate> swapped = pass_rates(seeds, NoDifference::kSwapped, false, settings);
  const std::vector<PassRate> shifted = pass_rates(seeds, NoDifference::kShifted, false, settings);
  const std::vector<PassRate> real = pass_rates(seeds, NoDifference::kSwapped, true, settings);

  Table table;
  std::vector<std::string> broken;
  for (std::size_t i = 0; i < real.size(); ++i) {
    table.push_back({{"", "test", real[i].test},
                     {"", "promise", real[i].promise, percent<2>},
                     {"", "swapped", swapped[i].rate, percent<2>},
                     {"", "shifted", shifted[i].rate, percent<2>},
                     {"", "games", swapped[i].mean_games},
                     {"", "power", real[i].rate, percent<2>},
                     {"", "games", real[i].mean_games}});
    if (!swapped[i].keeps_promise(settings.experiments) ||
        !shifted[i].keeps_promise(settings.experiments))
      broken.push_back(real[i].test);
  }
  print(
      fmt::format("Drawn from the {} scores of {}, of which {} are identical\n"
                  "Pass rates over {} experiments: with no true difference, then with one\n{}",
                  to_text(options.comparison.scores()), counted(seeds.size(), "pair"),
                  with_commas(std::ranges::count_if(seeds, is_identical)),
                  with_commas(settings.experiments), table_text(table)));
  if (!broken.empty()) throw CheckFailed("more false passes than promised: " + join(broken, ", "));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  CalibrationSettings& settings = options.settings;
  command.describe(
      "Draws experiments from the stored pairs of scores, after swapping each pair at random or "
      "shifting the candidate to the reference's mean. Power is for the effect that each test is "
      "meant to see.");
  options.comparison.add_to(command);
  command.option("--experiments", settings.experiments, "How many to simulate", 1, 1'000'000);
  command.option("--games", settings.games, "Of each fixed screen", 2, 100'000);
  command.option("--stage-games", settings.stage_games, "The cap of each sequential stage", 1,
                 1'000'000);
  command.option("--effect", settings.sequential_effect, "That a sequential screen states, in sd",
                 0.001, 1);
  command.option("--resamples", settings.bootstrap.resamples, "Of the bootstrap", 100,
                 kMaxResamples);
  add_threads_option(command, settings.threads);
  command.example("drop7 calibrate runs/depth/games.json --candidate deep --reference shallow");
  command.run([&options] { calibrate(options); });
}

const Subcommand kEntry(Activity::kCompare, "calibrate",
                        "Measure the tests' false-pass rates and power on real games", define);

}  // namespace
}  // namespace drop7::calibrate_command
