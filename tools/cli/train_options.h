#pragma once

// What the `train` commands have in common.

#include <string>

#include "base/files/path.h"
#include "tools/cli/command.h"
#include "tools/cli/settings_file.h"
#include "train/run_loop.h"

namespace drop7 {

struct TrainOptions {
  RunSettings run;
  fs::path init_from;  // for the learner to load; cleared when resuming
  fs::path ledger;
  std::string format;
  bool plays_seeds = true;  // and so enters them in the ledger

  // As typed; train_and_report() carries them into `run`.
  bool no_final_checkpoint = false;

  bool no_checkpoint = false;
  std::string experiment_id;
  std::optional<Option> threads_option;
  std::optional<std::uint32_t> validate_start;
  std::optional<std::uint64_t> validate_games;
  SettingsSources sources;

  // Throws UserError if a new run asks for that option. A run that goes on keeps what it began
  // with.
  void refuse(const std::string& option, const std::string& reason) const;
};

// Adds --out, --threads, --init-from, --resume, --format, and the options for pauses and
// checkpoints. What `options` holds is the default.
void add_run_options(Command& command, TrainOptions& options);

// For self-play: those, and the options for seeds, budgets and validation. The seeds are required
// unless `options` has some.
void add_train_options(Command& command, TrainOptions& options);

// Makes `train` the command's action, and adds --settings. Call it after the other options. By then
// `options.run` describes itself, and says whether it resumes.
void run_trainer(Command& command, TrainOptions& options, std::function<void()> train);

// Runs the training, records its seeds in the ledger, writes its report and prints a summary.
// Set options.run.subject first. `conclude` takes the summary's place if the run finishes.
void train_and_report(TrainOptions& options, const MakeLearner& make_learner,
                      const std::function<void(const RunResult&)>& conclude = {});

}  // namespace drop7
