// Reading a contrast from stored games, and checking the tests on them.

#include <fmt/format.h>

#include <set>

#include "base/runtime/progress.h"
#include "play/block.h"
#include "screen/records/design.h"
#include "stats/calibration.h"
#include "tools/cli/command.h"

namespace drop7::compare_command {
namespace {

struct StoredContrast {
  std::vector<fs::path> files;
  std::vector<std::string> candidate;
  std::vector<std::string> reference;
  bool adjusted = false;
  BootstrapSettings bootstrap;

  void add_to(Command& command) {
    command.option("GAMES", files, "A screen's folder or its games.json; or several").required();
    command.option("--candidate", candidate, "An arm; given twice, the first less the second")
        .value_name("ARM")
        .required();
    command
        .option("--reference", reference,
                "The arm to compare with; given twice, the first less the second")
        .value_name("ARM")
        .required();
    command.flag("--adjusted", adjusted, "Use luck-adjusted scores");
    command.option("--resamples", bootstrap.resamples, "Resamples of the bootstrap", 100,
                   kMaxResamples);
  }
  ContrastPlan plan() const { return {contrast_name(candidate, reference), candidate, reference}; }
  Scores scores() const { return adjusted ? Scores::kAdjusted : Scores::kRaw; }
};

struct CompareOptions : StoredContrast {
  std::string format;
};

void compare(const CompareOptions& options) {
  const ContrastPlan plan = options.plan();
  const std::vector<ArmGames> arms = read_artifacts(options.files);
  const NamedContrast result = compare_arms(arms, plan, options.scores(), options.bootstrap);
  const std::size_t games = result.contrast.games;
  std::set<const ArmGames*> compared;
  for (const std::string& name : plan.arms()) compared.insert(&arm_named(arms, name));
  std::string cautions;
  std::uint64_t censored = 0;
  bool biased = false;
  for (const ArmGames* arm : compared) {
    if (options.adjusted)
      cautions += fmt::format("{}: luck-adjusted scores, with beta {} ({})\n", arm->name,
                              arm->beta.value_or(0), to_text(arm->beta_rule));
    if (arm->games.size() > games)
      note(fmt::format("{}: only the first {} of its {} are read, since another arm has no more",
                       arm->name, games, counted(arm->games.size(), "game")));
    const std::uint64_t count = totals_of(std::span(arm->games).first(games)).censored;
    if (count != 0)
      cautions += fmt::format("{}: {} censored at the move cap, so its mean is too low\n",
                              arm->name, counted(count, "game"));
    censored += count;
    biased |= arm->stopped_early;
  }
  if (biased)
    cautions +=
        "Biased: a sequential test stopped these games, so the bounds do not hold. Its own verdict "
        "does.\n";
  const Row row = contrast_row(result) + Row{{"censored", "", censored}, {"biased", "", biased}};
  print(options.format == "json" ? to_json(row_node(row)) : table_text({row}) + cautions);
}

void define_compare(Command& command) {
  auto& options = command.state<CompareOptions>();
  options.add_to(command);
  command
      .custom("--bootstrap-seed", "The bootstrap's seed, as for NumPy's default_rng",
              [&options](const std::string& text) {
                options.bootstrap.seed = read_bootstrap_seed(text);
              })
      .value_name("SEED")
      .default_text("0xb0071eaf");
  add_format_option(command, options.format, {"text", "json"});
  command.example("drop7 compare runs/depth/games.json --candidate deep --reference shallow");
  command.run([&options] { compare(options); });
}

const Subcommand kCompare(Activity::kCompare, "compare",
                          "Read a contrast between arms from stored games", define_compare);

struct CalibrateOptions : StoredContrast {
  CalibrationSettings settings;
};

void calibrate(const CalibrateOptions& options) {
  const ContrastPlan plan = options.plan();
  const std::vector<ArmGames> arms = read_artifacts(options.files);
  std::vector<SeedOutcomes> seeds = outcomes_of(arms, plan, options.scores());
  for (std::size_t i = 0; const std::string& name : plan.arms()) {
    const ArmGames& arm = arm_named(arms, name);
    for (SeedOutcomes& seed : seeds) {
      seed[i].beta = arm.beta.value_or(0);
      seed[i].is_fitted = arm.beta_rule != BetaRule::kFixed;
    }
    ++i;
  }
  CalibrationSettings settings = options.settings;
  settings.bootstrap = options.bootstrap;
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
                  to_text(options.scores()), counted(seeds.size(), "pair"),
                  with_commas(std::ranges::count_if(seeds, is_identical)),
                  with_commas(settings.experiments), table_text(table)));
  if (!broken.empty())
    throw CommandFailed("more false passes than promised: " + join(broken, ", "));
}

void define_calibrate(Command& command) {
  auto& options = command.state<CalibrateOptions>();
  CalibrationSettings& settings = options.settings;
  command.describe(
      "Draws experiments from the stored pairs of scores, after swapping each pair at random or "
      "shifting the candidate to the reference's mean. Power is for the effect that each test is "
      "meant to see.");
  options.add_to(command);
  command.option("--experiments", settings.experiments, "How many experiments to simulate", 1,
                 1'000'000);
  command.option("--games", settings.games, "Games in each simulated screen of fixed size", 2,
                 100'000);
  command.option("--stage-games", settings.stage_games, "The cap of each sequential stage", 1,
                 1'000'000);
  command.option("--effect", settings.sequential_effect,
                 "The effect that a sequential screen looks for, in standard deviations", 0.001, 1);
  add_threads_option(command, settings.threads);
  command.example("drop7 calibrate runs/depth/games.json --candidate deep --reference shallow");
  command.run([&options] { calibrate(options); });
}

const Subcommand kCalibrate(Activity::kCompare, "calibrate",
                            "Measure the tests' false-pass rates and power on real games",
                            define_calibrate);

}  // namespace
}  // namespace drop7::compare_command
