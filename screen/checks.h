// What a screen must pass before it reads a seed.
#pragma once

#include "screen/players.h"
#include "screen/screen.h"

namespace drop7 {

// Returns the checks' names. Throws CheckFailure.
std::vector<std::string> pass_arm_checks(const Players& players, int threads);

// Of the games' records. Throws UserError if that much is not free.
void require_memory(const Experiment& experiment);

// Throws UserError if the job may not play the experiment's seeds, or cannot share them out.
void require_playable_screen(const Experiment& experiment, const ScreenJob& job);
// Throws UserError unless a screen could begin in the folder, which need not be there.
void require_usable_folder(const fs::path& folder);

// With all the threads at work, for about `seconds`. An arm that finishes too few games, or whose
// model is only a stand-in, is timed by its moves, and taken to last as long as `best`.
struct Pace {
  std::size_t games;  // that were finished
  double seconds_per_game;
};
Pace pace_of(const Policy& policy, GameSettings settings, int threads, double seconds = 3,
             bool is_stand_in = false);

// Those and the folder's checks, and an estimate of the time. It writes nothing, plays only seeds
// that drop7-bench has read, and starts only the outside programs that are allowed.
std::string dry_run(const Experiment& experiment, const ScreenJob& job, int ranks);

// A line for each reason that the block is not fresh. `reserved` says that a ledger set it aside
// for a screen, which rules out a model that does not record its seeds.
std::vector<std::string> readers_outside_ledger(const Players& players, const SeedRange& seeds,
                                                bool reserved);

}  // namespace drop7
