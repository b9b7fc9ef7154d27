#include <fmt/format.h>

#include "base/runtime/progress.h"
#include "tools/cli/launch.h"
#include "tools/cli/policy_options.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/signals.h"
#include "train/tune/tuning.h"

namespace drop7::tune_command {
namespace {

struct Options {
  TuningSettings settings;
  bool luck = false;
  JudgeOptions judge;
  std::string objective = "score";
  fs::path suite;
  int positions = 1000;
};

void run_tuning(Options options, const Cluster& cluster) {
  if (options.luck) options.settings.judge = options.judge.spec;
  if (options.objective == "regret") {
    options.settings.suite = options.suite;
    options.settings.games = options.positions;
  }
  catch_interrupts();
  if (!cluster.is_leader()) return follow_tuning(options.settings, cluster);
  // An iteration waits for its longest game.
  if (const int enough = 6 * options.settings.threads * cluster.size();
      options.settings.games < enough)
    note(fmt::format("Threads will often be idle: --games {} with fewer iterations would fill them",
                     enough));
  const Tuned tuned = tune(options.settings, cluster);
  print(
      fmt::format("# Tuned on {}. Screen it on other seeds before believing it, and keep this "
                  "line.\n[arm.parameters]\n",
                  tuned.seeds.empty() ? "a suite's positions" : tuned.seeds));
  for (const auto& [name, value] : tuned.values) print(fmt::format("{} = {}\n", name, value));
}

void define(Command& command) {
  auto& options = command.state<Options>();
  TuningSettings& settings = options.settings;
  command.describe(
      "Prints the tuned numbers as lines for an experiment file. Run again, it resumes.");
  add_policy_options(command, settings.policy);
  command.option("--parameter", settings.knobs, "A number to tune; may be repeated")
      .value_name("NAME[:STEP[:LEAST:MOST]]")
      .required();
  command.option("--out", settings.out, "The run's folder").value_name("DIR").required();
  command.option("--iterations", settings.schedule.iterations, "Of SPSA", 1, 1'000'000);
  const Option games =
      command.option("--games", settings.games, "For each side of an iteration", 8, 1'000'000);
  command.option("--rate", settings.schedule.rate, "Steps moved at first per standard error", 1e-6,
                 10);
  const Option seeds = add_seeds_option(command, settings.seeds).default_text("a fresh block");
  const Option move_cap = add_move_cap_option(command, settings.move_cap);
  const Option luck = command.flag("--luck", options.luck, "Compare luck-adjusted scores");
  for (const Option& option : options.judge.add_to(command)) option.needs(luck);
  add_judge_depth_option(command, settings.judge_depth).needs(luck);
  command.choice("--objective", options.objective,
                 "Play games for a higher score, or ask a suite for lower regret",
                 {"score", "regret"});
  const Option suite = add_suite_option(command, options.suite);
  const Option positions = command.option("--positions", options.positions,
                                          "Of the suite, in an iteration", 8, 1'000'000);
  const Option threads = add_threads_option(command, settings.threads);
  add_ledger_option(command, settings.ledger);
  command.example(
      "drop7 tune --policy fair-d1s7 --parameter solid_cells --parameter roughness:20 --out "
      "runs/tune");
  command.runs_on_every_rank();
  command.run([=, &options] {
    if (options.objective == "regret"
            ? games.given() || seeds.given() || move_cap.given() || options.luck
            : suite.given() || positions.given()) {
      throw UserError(
          "--games, --seeds, --move-cap and --luck go with --objective score, and --suite and "
          "--positions with "
          "--objective regret");
    }
    if (options.objective == "regret")
      return run_on_first_rank("Tuning by regret does not spread over ranks",
                               [&] { run_tuning(options, {}); });
    spread_games(options.settings.threads, threads.given(),
                 [&](const Cluster& cluster) { run_tuning(options, cluster); });
  });
}

const Subcommand kEntry(Activity::kTrain, "tune", "Tune a policy's numbers by SPSA", define);

}  // namespace
}  // namespace drop7::tune_command
