// Bringing a screen that an earlier release stopped into today's form, as it is taken up.
#pragma once

#include "screen/players.h"
#include "screen/records/result.h"

namespace drop7 {

// Writes into the arm what releases before 1.2 took for granted: its beta, and where an outside
// program runs.
void state_early_defaults(ArmSpec& arm, const ArmPlan& planned);

// Version 1.0 recorded no behaviour. The players show who they are by playing a stored game again,
// and their behaviour is then recorded. Throws UserError if one plays another game.
void record_missing_behaviour(Run& run, const Players& players, const fs::path& folder,
                              int threads);

}  // namespace drop7
