// What a run's folder keeps of its experiment: the file as it was typed, and where its models were.
#pragma once

#include "screen/experiment.h"

namespace drop7 {

void keep_sources(const Experiment& experiment, const fs::path& folder);

// Throws UserError if the folder does not say.
PolicySpec source_of_arm(const fs::path& folder, std::size_t arm);

}  // namespace drop7
