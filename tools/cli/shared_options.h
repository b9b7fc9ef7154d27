#pragma once

// Options that several commands spell alike.

#include <string>
#include <vector>

#include "base/files/lock.h"
#include "tools/cli/command.h"

namespace drop7 {

// --threads, which defaults to the cores available.
Option add_threads_option(Command& command, int& threads);

// --format, which defaults to the first of `formats`.
Option add_format_option(Command& command, std::string& format,
                         const std::vector<std::string>& formats);

// --allow-protected-seeds.
Option add_protected_seeds_option(Command& command, bool& allowed);

// --overwrite, or --force; and the lock for the file that it may replace.
Option add_overwrite_option(Command& command, bool& overwrite);
OutputLock lock_new_file(const std::filesystem::path& file, bool overwrite);

}  // namespace drop7
