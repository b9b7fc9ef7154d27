#pragma once

// What `train tables` and `train value` have in common.

#include <filesystem>
#include <string>

#include "tools/cli/command.h"
#include "train/run_loop.h"

namespace drop7 {

struct TrainOptions {
  RunSettings run;
  std::filesystem::path init_from;  // for the learner to load; cleared when resuming
  std::filesystem::path ledger;
  std::string format;

  // As typed; train_and_report() carries them into `run`.
  bool no_final_checkpoint = false;
  std::optional<std::uint32_t> validate_start;
  std::optional<std::uint64_t> validate_games;
};

// Adds --out, --threads, --seeds-start, --seeds-count, --move-cap, --init-from, --resume, --format,
// and the options for budgets, checkpoints and validation. What `options` holds is the default; the
// seeds are required unless it has some.
void add_train_options(Command& command, TrainOptions& options);

// Runs the training, records its seeds in the ledger, writes its report and prints a summary.
// Set options.run.subject first.
void train_and_report(TrainOptions& options, const MakeLearner& make_learner);

}  // namespace drop7
