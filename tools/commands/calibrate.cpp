#include <fmt/format.h>

#include "base/text/text.h"
#include "play/block.h"
#include "stats/calibration.h"
#include "tools/cli/shared_options.h"

namespace drop7::calibrate_command {
namespace {

struct Options {
  ComparisonOptions comparison;
  CalibrationSettings settings;
};

std::string percent(double share) { return fmt::format("{:.2f}%", 100 * share); }

// Nothing unless one of them has fitted betas.
std::vector<FittedArm> fitted_arms(const std::vector<ArmGames>& arms, const ContrastPlan& plan) {
  std::vector<FittedArm> parts;
  bool any = false;
  for (const auto* side : {&plan.candidate, &plan.reference}) {
    double sign = side == &plan.candidate ? 1 : -1;
    for (const std::string& name : *side) {
      ArmGames arm = arms[find_arm(arms, name)];
      arm.games.resize(paired_scores(arms, plan, Scores::kRaw).candidate.size());
      const bool fitted = arm.beta_rule != BetaRule::kFixed;
      parts.push_back(
          fitted ? FittedArm{sign, scores_of(arm.games), luck_of(arm.games), arm.beta.value_or(0)}
                 : FittedArm{sign, adjusted_scores_of(arm.games),
                             std::vector<double>(arm.games.size())});
      any = any || fitted;
      sign = -sign;
    }
  }
  return any ? parts : std::vector<FittedArm>();
}

void calibrate(const Options& options) {
  const ContrastPlan plan = options.comparison.plan();
  const std::vector<ArmGames> arms = read_artifacts(options.comparison.files);
  const auto rates = [&](NoDifference kind, bool real_effect) {
    return pass_rates(
        paired_scores(arms, plan, Scores::kRaw),
        paired_scores(arms, plan, options.comparison.scores()), kind, real_effect, options.settings,
        options.comparison.adjusted ? fitted_arms(arms, plan) : std::vector<FittedArm>());
  };
  const std::vector<PassRate> swapped = rates(NoDifference::kSwapped, false);
  const std::vector<PassRate> shifted = rates(NoDifference::kShifted, false);
  const std::vector<PassRate> real = rates(NoDifference::kSwapped, true);

  const int experiments = options.settings.experiments;
  std::vector<std::vector<std::string>> rows = {
      {"test", "promise", "swapped", "shifted", "games", "power", "games"}};
  std::vector<std::string> broken;
  for (std::size_t i = 0; i < real.size(); ++i) {
    rows.push_back({real[i].test, percent(real[i].promise), percent(swapped[i].rate),
                    percent(shifted[i].rate), with_commas(swapped[i].mean_games),
                    percent(real[i].rate), with_commas(real[i].mean_games)});
    if (!swapped[i].keeps_promise(experiments) || !shifted[i].keeps_promise(experiments)) {
      broken.push_back(real[i].test);
    }
  }
  print(fmt::format("Pass rates over {} experiments: with no true difference, then with one\n{}",
                    with_commas(experiments), text_table(rows, "lrrrrrr")));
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
