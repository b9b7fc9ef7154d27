#include "tools/cli/train_options.h"

#include <fmt/format.h>

#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "base/text/document.h"
#include "base/text/text.h"
#include "drop7/error.h"
#include "play/ledger/ledger.h"
#include "search/model_file.h"
#include "search/named/names.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/signals.h"

namespace drop7 {
namespace {

constexpr std::uint64_t kMostMoves = 1'000'000'000'000'000;
constexpr std::uint64_t kMostGames = 10'000'000'000'000;
constexpr std::uint64_t kMostValidationGames = 1'000'000;
constexpr double kMostSeconds = 366 * 24 * 3600;
constexpr int kMostPoints = 10'000;
constexpr int kDeepestValidation = 5;
constexpr SeedRange kUsualValidation = {0x20000000, 256};

void add_seed_options(Command& command, RunSettings& run) {
  const Option start =
      command
          .custom("--seeds-start", "The first seed to train on",
                  [&run](const std::string& text) { run.seeds.start = parse_seed(text); })
          .value_name("SEED");
  const Option count = command.option("--seeds-count", run.seeds.count,
                                      "How many seeds; they start over when they run out", 1,
                                      std::uint64_t{1} << 32);
  if (run.seeds.count == 0) {
    start.required();
    count.required();
  } else {
    start.default_value(seed_text(run.seeds.start));
  }
  add_move_cap_option(command, run.move_cap);
  add_protected_seeds_option(command, run.allow_protected_seeds);
}

void add_pause_options(Command& command, RunSettings& run) {
  command.option(
      "--wall-seconds", run.wall_seconds,
      "Train for this long in all, or 0 for no limit; with another budget, pause after it", 0,
      kMostSeconds);
  const auto take_memory = [&run](const std::string& text) {
    run.max_memory = parse_byte_count(text);
    if (run.max_memory.value_or(0) < (1 << 20)) {
      throw UserError(in_quotes(text) + " is not a size of at least 1M, like 512M or 8G");
    }
  };
  command
      .custom("--max-memory", "Stop with a checkpoint before using this much, like 8G", take_memory)
      .value_name("SIZE")
      .default_text("what is available");
  command.option("--chunk-moves", run.chunk_moves, "Moves between lines of the log", 1, kMostMoves)
      .default_text("growing with the run");
  command
      .option("--checkpoint-every", run.checkpoint_every,
              "Moves between checkpoints, 0 for none; under 100, validation points", 0, kMostMoves)
      .default_text("ten minutes");
}

void add_validation_options(Command& command, TrainOptions& options) {
  ValidationSettings& validation = options.run.validation;
  add_seed_option(command, "--validate-start", "The first validation seed", options.validate_start)
      .default_text(seed_text(kUsualValidation.start));
  command
      .option("--validate-games", options.validate_games, "Games in a validation point", 0,
              kMostValidationGames)
      .default_text(fmt::format("{}, if validating", kUsualValidation.count));
  command
      .option("--validate-every", validation.every_moves, "Moves between validation points", 0,
              kMostMoves)
      .default_text("only at the end");
  command
      .option("--quick-every", validation.quick_every,
              "Moves between one-ply means on those games, for the log", 0, kMostMoves)
      .default_text("never");
  command.option("--validate-depth", validation.depth, "The depth of the search in validation", 1,
                 kDeepestValidation);
  command.flag("--validate-luck", validation.luck,
               "Take leads over the fair leaf from luck-adjusted scores");
  const Option window =
      command.option("--plateau-window", validation.plateau_window,
                     "Stop once this many leads are no greater than those before", 0, kMostPoints);
  command
      .option("--plateau-min-points", validation.plateau_min_points,
              "The first point at which that rule applies", 0, kMostPoints)
      .needs(window);
}

// Any of the validation options asks for validation.
void settle_validation(TrainOptions& options) {
  ValidationSettings& validation = options.run.validation;
  const bool asked = options.validate_start || validation.every_moves != 0 ||
                     validation.quick_every != 0 || validation.luck ||
                     validation.depth != ValidationSettings().depth ||
                     options.sources.asked.contains("validate-depth");
  validation.seeds = {options.validate_start.value_or(kUsualValidation.start),
                      options.validate_games.value_or(asked ? kUsualValidation.count : 0)};
  if (validation.seeds.count != 0) {
    options.run.options["validate-games"] = {std::to_string(validation.seeds.count)};
  } else if (asked) {
    options.refuse("validate-games", "0 games leave the other validation options with no effect");
  }
  if (validation.plateau_window == 0)
    options.refuse("plateau-min-points", "it needs a --plateau-window above 0");
}

// The published trainer counts validation points. No run wants a checkpoint every so few moves.
void settle_checkpoints(TrainOptions& options) {
  constexpr std::uint64_t kFewestMoves = 100;
  RunSettings& run = options.run;
  run.checkpoints = !options.no_checkpoint;
  run.final_checkpoint = run.checkpoints && !options.no_final_checkpoint;
  const std::uint64_t every = run.checkpoint_every.value_or(0);
  const bool asked = options.sources.asked.contains("checkpoint-every");
  if (asked && every != 0 && !run.checkpoints)
    throw UserError("--checkpoint-every contradicts --no-checkpoint");
  if (every == 0 || every >= kFewestMoves) return;
  if (run.validation.every_moves != 0) {
    run.checkpoint_every = every * run.validation.every_moves;
  } else if (asked) {
    throw UserError(fmt::format(
        "--checkpoint-every {} counts validation points, and this run has no --validate-every: "
        "give that, or a number of moves from {} up",
        every, with_commas(kFewestMoves)));
  }
}

void settle_start(TrainOptions& options) {
  const RunOptions& was = options.sources.resumed;
  const RunOptions& now = options.run.options;
  if (!options.run.resume) {
    if (options.init_from != kBest) options.init_from = model_file(options.init_from);
  } else if (!was.empty() && now.contains("init-from") &&
             (!was.contains("init-from") || was.at("init-from") != now.at("init-from"))) {
    throw UserError(options.run.folder.string() +
                    " holds a run that did not begin from that model: leave out --init-from, or "
                    "choose another --out");
  }
  if (options.init_from == kBest && fs::exists(kBest) && !options.run.resume)
    throw UserError(
        "--init-from best is ambiguous here: write ./best for that file or folder, or "
        "start from another folder for the built-in network");
}

std::string summary_json(const RunResult& result) {
  Node root = Node::table({{"finished", result.finished},
                           {"reason", std::string(to_text(result.reason))},
                           {"moves", result.totals.moves},
                           {"games", result.totals.games},
                           {"seconds", result.state.seconds},
                           {"report", result.report.string()}});
  root.add("final",
           Node::table({{"file", result.final_model.string()}, {"sha256", result.final_sha256}}));
  if (result.held_out_error) root.add("held_out_error", result.held_out_error);
  if (!result.state.points.empty()) {
    Node& best = root.add("best", to_node(result.state.points[best_point(result.state.points)]));
    best.add("file", result.best_model.string());
    best.add("sha256", result.state.best_sha256);
  }
  return to_json(root);
}

std::string summary_text(const RunResult& result) {
  std::string text =
      fmt::format("{} after {} and {} in {}: {}.\nfinal   {}\n        SHA-256 {}\n",
                  result.finished ? "Finished" : "Stopped", counted(result.totals.moves, "move"),
                  counted(result.totals.games, "game"), duration_text(result.state.seconds),
                  to_text(result.reason), result.final_model.string(), result.final_sha256);
  if (result.held_out_error)
    text += fmt::format("        held-out error {:.1f} points\n", *result.held_out_error);
  if (const auto& points = result.state.points; !points.empty()) {
    const std::size_t best = best_point(points);
    text += fmt::format("frozen  {}\n        SHA-256 {}\n", result.best_model.string(),
                        result.state.best_sha256);
    text += fmt::format("        point {} of {}, lead {} ± {} on the seeds that chose it\n",
                        best + 1, points.size(), signed_with_commas(points[best].margin),
                        with_commas(points[best].standard_error));
  }
  return text + fmt::format("report  {}\n", result.report.string());
}

}  // namespace

void TrainOptions::refuse(const std::string& option, const std::string& reason) const {
  if (!run.resume && sources.asked.contains(option))
    throw UserError(fmt::format("--{}: {}", option, reason));
}

void add_run_options(Command& command, TrainOptions& options) {
  RunSettings& run = options.run;
  command.option("--out", run.folder, "The run's folder; a file named STOP in it ends the run")
      .value_name("DIR")
      .required();
  options.threads_option = add_threads_option(command, run.threads);
  add_pause_options(command, run);
  const Option no_checkpoint = command.flag("--no-final-checkpoint", options.no_final_checkpoint,
                                            "Save no checkpoint when the run finishes");
  const Option none = command.flag("--no-checkpoint", options.no_checkpoint,
                                   "Save none at all, unless the run is stopped early");
  command.option("--experiment-id", options.experiment_id, "A label for the log and the report");
  command.flag("--resume", run.resume,
               "Go on from the folder's checkpoint, with the options that it records");
  command
      .flag("--continue", run.continues,
            "Start, or resume if there is a checkpoint; exit 75 unless it finishes")
      .excludes(no_checkpoint)
      .excludes(none);
  command.option("--init-from", options.init_from, "Start from this model").value_name("FILE");
  add_format_option(command, options.format, {"text", "json"});
}

void add_train_options(Command& command, TrainOptions& options) {
  RunSettings& run = options.run;
  add_run_options(command, options);
  add_seed_options(command, run);
  command.option("--moves", run.moves, "Stop after this many moves", 0, kMostMoves);
  command.option("--games", run.games, "Stop after this many games", 0, kMostGames);
  add_validation_options(command, options);
  add_ledger_option(command, options.ledger);
}

void run_trainer(Command& command, TrainOptions& options, std::function<void()> train) {
  add_settings_option(command, options.sources);
  command.run([command, &options, train = std::move(train)] {
    if (options.run.wall_seconds == 0) options.run.wall_seconds.reset();

    options.run.command = typed_command();
    options.run.options = recorded_options(command);
    if (options.run.continues) options.run.resume = holds_checkpoint(options.run.folder);
    settle_start(options);
    settle_validation(options);
    settle_checkpoints(options);
    train();
  });
}

void train_and_report(TrainOptions& options, const MakeLearner& make_learner,
                      const std::function<void(const RunResult&)>& conclude) {
  RunSettings& run = options.run;
  if (run.resume) options.init_from.clear();
  if (is_only_checking()) {
    check_run_settings(run);
    make_learner();
    return;
  }

  // Until the learner is made there is nothing to save, and a signal may end the program at once.
  const RunResult result =
      run_training(run, make_learner, [&](const SeedRange& seeds, std::string_view role) {
        catch_interrupts();
        if (options.plays_seeds)
          record_read(options.ledger, seeds, std::string(role),
                      run.subject + " in " + run.folder.string());
      });

  if (conclude && result.finished) return conclude(result);
  print(options.format == "json" ? summary_json(result) : summary_text(result));
  if (run.continues && !result.finished) {
    // To be started again with the same memory would get it no further.
    if (result.reason == StopReason::kMemory) throw UserError("the run needs more memory to go on");
    throw Paused("paused; the same command goes on");
  }
  if (result.reason == StopReason::kInterrupt)
    throw Interrupted("interrupted; add --resume to go on");
  if (!result.finished) note("Add --resume to go on.");
}

}  // namespace drop7
