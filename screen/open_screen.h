// Opening a screen's block, or taking up one that is open.
#pragma once

#include "screen/players.h"
#include "screen/records/publish.h"
#include "screen/records/result.h"
#include "screen/records/run_files.h"
#include "screen/screen.h"

namespace drop7 {

// The screen's own folder if its block is open, or else that of another of its shards.
std::optional<fs::path> opened_folder(const ScreenJob& job);

// The screen that was opened in the folder. Throws UserError, naming what changed, unless the
// players and their experiment are its own.
Run require_same_screen(const fs::path& folder, const Players& players, int threads);

// The first time, it runs the checks, records the players' fingerprint and calls `before_opening`.
// Only then does it take the block, write the preregistration and open the block, all or none.
// Later, it checks that the plan and the players are the same. The caller holds the folder's lock.
Run open_screen(const Players& players, const ScreenJob& job,
                const std::function<void(const Run&)>& before_opening);

// Opens every shard that is not open, after one round of checks. Returns what to tell the user.
std::string open_shards(const Players& players, ScreenJob job);

// Where the run in the folder had that arm's policy. Throws UserError if the folder does not say,
// or if it is an outside program, since the folder may have come from anyone.
PolicySpec source_of_arm(const fs::path& folder, std::size_t arm);

// The models that the screens at or below `run` played with, and that lie elsewhere, for publish().
// A note names each that has changed or is gone. Throws UserError.
OtherFiles models_outside(const fs::path& run);

// Bringing a screen that an earlier release stopped into today's form, as it is taken up.

// Writes into the arm what releases before 1.2 took for granted: its beta, and where an outside
// program runs.
void state_early_defaults(ArmSpec& arm, const ArmPlan& planned);

// Version 1.0 recorded no fingerprint. The players show who they are by playing a stored game
// again, and their fingerprint is then recorded. Throws UserError if one plays another game.
void record_missing_fingerprint(Run& run, const Players& players, const fs::path& folder,
                                int threads);

}  // namespace drop7
