// The network that a run begins with.
#pragma once

#include "nnue/network_file.h"
#include "train/run_settings.h"
#include "train/value/settings.h"

namespace drop7 {

// The one in `init_from`, the built-in one if that is `best`, or a new one if it is empty; in the
// design that the settings ask for. Throws UserError.
NetworkFile<ValueNetwork> starting_network(const ValueSettings& settings, const fs::path& init_from,
                                           bool needs_error);

// The options that would give that design, and the same as flags.
RunOptions design_options(const ValueNetwork& network);
std::string design_flags(const ValueNetwork& network);

}  // namespace drop7
