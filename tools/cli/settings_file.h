// Options that a `train` command takes from elsewhere than its line: from --settings, and with
// --resume from the log of the run.
#pragma once

#include <filesystem>

#include "tools/cli/command.h"
#include "train/run_options.h"

namespace drop7 {

// Adds --settings. Call it after the command's other options.
void add_settings_option(Command& command);

// What a run's log keeps: all that says what is trained and for how long, with whole paths.
RunOptions recorded_options(const Command& command);

// The same options with each file's path begun at `folder`.
RunOptions with_paths_from(const std::filesystem::path& folder, RunOptions options);

}  // namespace drop7
