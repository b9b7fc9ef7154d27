// A run's options as a document: in its log, a settings file or a sweep.
#pragma once

#include "base/text/document.h"
#include "train/run_settings.h"

namespace drop7 {

// Numbers stand as numbers, and a repeated option as a list.
Node options_node(const RunOptions& options);

// Keys may be in any letter case, and have _ for -. Throws UserError, naming the line.
RunOptions read_options(const Node& table);

// Like --width=128, for a command line.
std::vector<std::string> option_words(const RunOptions& options);

}  // namespace drop7
