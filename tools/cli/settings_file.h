// Options that a `train` command takes from elsewhere than its line: from --settings, and with
// --resume from the log of the run.
#pragma once

#include <set>

#include "base/files/path.h"
#include "tools/cli/command.h"
#include "train/run_options.h"

namespace drop7 {

// A run's log holds its defaults too, so an option that has a value may not have been asked for.
struct SettingsSources {
  std::set<std::string> asked;  // on the line or in a file, without the dashes
  RunOptions resumed;           // from the log of the run that goes on
};

// Adds --settings. Call it after the command's other options. The parse fills `sources`.
void add_settings_option(Command& command, SettingsSources& sources);

// What a run's log keeps: all that says what is trained and for how long, with whole paths.
RunOptions recorded_options(const Command& command);

// The same options with each file's path begun at `folder`.
RunOptions with_paths_from(const fs::path& folder, RunOptions options);

}  // namespace drop7
