// What a screen must pass before it reads a seed.
#pragma once

#include "screen/players.h"
#include "screen/screen.h"

namespace drop7 {

// Returns the gates' names. Throws GateFailure.
std::vector<std::string> pass_gates(const Experiment& experiment, const Players& players,
                                    int threads);

// Of the games' records. Throws UserError if that much is not free.
void require_memory(const Experiment& experiment);

// Those and the folder's checks, and an estimate of the time. It writes nothing, and plays only
// seeds that the published project has read.
std::string dry_run(const Experiment& experiment, const Players& players,
                    const ScreenSettings& settings, int ranks);

}  // namespace drop7
