// The commands that train: one model, a grid of them, or a policy's numbers.

#include <fmt/format.h>

#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "study/sweep.h"
#include "tools/cli/command.h"
#include "tools/cli/launch.h"
#include "train/jobs/survival_job.h"
#include "train/jobs/tables_job.h"
#include "train/jobs/value_job.h"
#include "train/training.h"
#include "train/tune/tuning.h"

namespace drop7::train_command {
namespace {

std::string summary_text(const RunResult& result) {
  std::string text =
      fmt::format("{} after {} and {} in {}: {}.\nfinal   {}\n        SHA-256 {}\n",
                  result.finished ? "Finished" : "Stopped", counted(result.totals.moves, "move"),
                  counted(result.totals.games, "game"), duration_text(result.seconds),
                  result.reason, result.final_model.file.string(), result.final_model.sha256);
  if (result.held_out_error)
    text += fmt::format("        held-out error {:.1f} points\n", *result.held_out_error);
  if (!result.points.empty()) {
    const std::size_t best = best_point(result.points);
    text +=
        fmt::format("frozen  {}\n        SHA-256 {}\n        point {} of {}, {}, which chose it\n",
                    result.best_model.file.string(), result.best_model.sha256, best + 1,
                    result.points.size(), lead_text(result.points[best], result.validation));
  }
  return text + fmt::format("report  {}\n", result.report.string());
}

// Prints a summary. For a run that has not finished, it may then throw Paused or Interrupted.
void report_training(const TrainingJob& job, const RunResult& result, const std::string& format) {
  print(format == "json" ? to_json(to_node(result)) : summary_text(result));
  if (result.finished) return;
  // To be started again with the same memory would get it no further.
  if (job.continues && result.stopped_by(StopReason::kMemory))
    throw UserError("the run needs more memory to go on");
  if (job.continues) throw Paused("paused; the same command goes on");
  if (result.stopped_by(StopReason::kInterrupt))
    throw Interrupted("interrupted; add --resume to go on");
  note("Add --resume to go on.");
}

// Adds --format, and makes `train` the command's action. By then the job has what its settings file
// gives.
template <class Job>
void run_trainer(Command& command, Job& job, void (*train)(Job& job, const std::string& format)) {
  job.command = typed_command();
  auto& format = command.state<std::string>();
  add_format_option(command, format, {"text", "json"});
  command.run([&command, &job, &format, train] {
    if (!job.settings.empty() && !fs::is_directory(job.settings)) {
      Fields fields(job);
      const Node from_file = inherit_file(fields, std::exchange(job.settings, {}));
      if (!command.is_given("format")) command.read(Node::table({{"format", from_file}}));
    }
    train(job, format);
  });
}

const Subcommand kGroup(Activity::kTrain, "train", "Train an evaluator by self-play");

void run_tables(TablesJob& job, const std::string& format) {
  report_training(job, train_tables(job), format);
}

void define_tables(Command& command) {
  command.describe(
      "The tables learn from their own play, from a --teacher, or from --labels. With only "
      "--wall-seconds, new tables choose their own layout. The last tables are left in "
      "DIR/final.d7t. Only a run on one thread repeats bit for bit.");
  command.example("drop7 train tables --teacher best --wall-seconds 600 --out runs/tables");
  command.example(
      "drop7 train tables --layout base --seeds-start 0x10000000 --seeds-count 1e7 --moves 2e8 "
      "--out runs/base");
  command.example(
      "drop7 train tables --layout base,fill=occ5 --init-from runs/base/final.d7t --seeds-start "
      "0x11000000 --seeds-count 1e7 --moves 2e8 --out runs/occ5");
  run_trainer(command, command.job<TablesJob>(), run_tables);
}

const Subcommand kTables(Activity::kTrain, "train tables",
                         "Train n-tuple tables, by self-play or from a teacher", define_tables);

void run_value(ValueJob& job, const std::string& format) {
  const auto on_rank = [&](Ranks* ranks) {
    const RunResult result = train_value(job, ranks);
    if (ranks == nullptr || ranks->rank() == 0) report_training(job, result, format);
  };
  if (spreads_over_ranks(job)) return spread(job.threads, job.given.contains("threads"), on_rank);
  run_on_first_rank("a run on --labels does not spread over ranks", [&] { on_rank(nullptr); });
}

void define_value(Command& command) {
  command.describe(
      "It learns the points still to come: from one-ply play, the search that --policy names, or "
      "--labels. With only --wall-seconds, a new network chooses its own design, and in self-play "
      "its stages. "
      "--init-from (`best` for the built-in one) is widened or narrowed to the design asked for.");
  command.example("drop7 train value --wall-seconds 600 --out runs/value");
  command.example("drop7 play --policy best --weights runs/value/final.d7n --seeds 0x01000000:64");
  command.example(
      "drop7 train value --labels runs/first.d7l --epochs 2 --inputs popping --out runs/fitted");
  command.example(
      "mpirun -n 4 --bind-to none drop7 train value --moves 1e9 --continue --out runs/long");
  command.runs_on_every_rank();
  run_trainer(command, command.job<ValueJob>(), run_value);
}

const Subcommand kValue(Activity::kTrain, "train value",
                        "Train a value network, by self-play or on labels", define_value);

std::string tests_text(const SurvivalResult& result) {
  std::string text;
  for (const auto& [corpus, fit] : result.tests) {
    std::vector<std::vector<std::string>> table = {
        {"rises", "predicted", "survived", "calibration error"}};
    for (int i = 0; i < kHorizons; ++i) {
      const Calibration& at = fit.horizons[i];
      if (at.rows == 0) continue;
      table.push_back({std::to_string(i + 1), fmt::format("{:.3f}", at.predicted),
                       fmt::format("{:.3f}", at.observed), fmt::format("{:.3f}", at.error)});
    }
    text +=
        fmt::format("Test games of {}: {}\n{}", corpus, fit_line(fit), text_table(table, "rrrr"));
  }
  const SavedModel& model = result.run.final_model;
  return text + model.file.string() + "  " + model.sha256 + "\n";
}

void run_survival(SurvivalJob& job, const std::string& format) {
  const SurvivalResult result = train_survival(job);
  if (!result.run.finished) return report_training(job, result.run, format);
  print(format == "json" ? to_json(result.fit()) : tests_text(result));
}

void define_survival(Command& command) {
  command.describe("Leaves final.d7n and fit.json in DIR. A row counts as a move.");
  command.example("drop7 train survival --corpus runs/fair.d7c --out runs/survival");
  command.example(
      "drop7 train survival --init-from runs/survival/final.d7n --corpus new.d7c --share 0.7 "
      "--corpus runs/fair.d7c --share 0.3 --out runs/tuned");
  run_trainer(command, command.job<SurvivalJob>(), run_survival);
}

const Subcommand kSurvival(Activity::kTrain, "train survival", "Fit a survival network to corpora",
                           define_survival);

void define_sweep(Command& command) {
  auto& job = command.job<SweepJob>();
  auto& format = command.state<std::string>();
  job.command = typed_command();
  add_format_option(command, format, {"text", "json"});
  command.describe(
      "Leaves each run, their screen, curves.html and sweep.json in DIR. Run again, it resumes.");
  command.example("drop7 sweep experiments/rate-sweep.toml --out runs/rates");
  command.run([&job, &format] {
    const SweepResult result = run_sweep(job);
    print(format == "json" ? to_json(result.node) : result.text);
  });
}

const Subcommand kSweep(Activity::kTrain, "sweep",
                        "Train a grid of settings with replicates, and screen them", define_sweep);

void print_values(const Tuned& tuned) {
  print(
      fmt::format("# Tuned on {}. Screen it on other seeds before believing it, and keep this "
                  "line.\n[arm.parameters]\n",
                  tuned.seeds.empty() ? "a suite's positions" : tuned.seeds));
  for (const auto& [name, value] : tuned.values) print(fmt::format("{} = {}\n", name, value));
}

void define_tune(Command& command) {
  command.describe(
      "Prints the tuned numbers as lines for an experiment file. Run again, it resumes.");
  command.example(
      "drop7 tune --policy fair-d1s7 --parameter solid_cells --parameter roughness:20 --out "
      "runs/tune");
  spread_job(command, command.job<TuningJob>(), tune, print_values);
}

const Subcommand kTune(Activity::kTrain, "tune", "Tune a policy's numbers by SPSA", define_tune);

}  // namespace
}  // namespace drop7::train_command
