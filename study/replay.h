// Playing a published screen's games again, with nothing but what its folder holds.
#pragma once

#include "screen/records/publish.h"

namespace drop7 {

// Plays the first `games` of each arm of each screen below the folder, and compares them with the
// stored ones. Returns a line for each arm. An arm that differs, or whose model is missing, adds to
// `faults`. An outside program is never started, since the folder may have come from anyone.
std::vector<std::string> replay_screens(const fs::path& folder, std::uint64_t games, int threads,
                                        std::vector<std::string>& faults);

}  // namespace drop7
