#pragma once

// Options that several commands spell alike.

#include <string>
#include <vector>

#include "tools/cli/command.h"

namespace drop7 {

// --threads, which defaults to the cores available.
Option add_threads_option(Command& command, int& threads);

// --format, which defaults to the first of `formats`.
Option add_format_option(Command& command, std::string& format,
                         const std::vector<std::string>& formats);

// --allow-protected-seeds.
Option add_protected_seeds_option(Command& command, bool& allowed);

}  // namespace drop7
