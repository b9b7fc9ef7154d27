// What a screen must pass before it reads a seed.
#pragma once

#include "screen/players.h"
#include "screen/screen.h"

namespace drop7 {

// Returns the gates' names. Throws GateFailure.
std::vector<std::string> pass_gates(const Players& players, int threads);

// Of the games' records. Throws UserError if that much is not free.
void require_memory(const Experiment& experiment);

// Those and the folder's checks, and an estimate of the time. It writes nothing, plays only seeds
// that the published project has read, and starts only the outside programs that are allowed.
std::string dry_run(const Experiment& experiment, const ScreenJob& job, int ranks);

// A line for each reason that the block is not fresh. `reserved` says that a ledger set it aside
// for a screen, which rules out a model that does not record its seeds.
std::vector<std::string> readers_outside_ledger(const Players& players, const SeedRange& seeds,
                                                bool reserved);

}  // namespace drop7
