// What the `train` commands have in common.
#pragma once

#include "tools/cli/command.h"
#include "train/run_loop.h"

namespace drop7 {

// Adds --format, and returns the string that it sets.
const std::string& add_train_format(Command& command, TrainingJob& job);

// Prints a summary. For a run that has not finished, it may then throw Paused or Interrupted.
void report_training(const TrainingJob& job, const RunResult& result, const std::string& format);

}  // namespace drop7
