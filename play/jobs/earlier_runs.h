// Runs that were stopped before record.journal was kept. Nothing else knows of their forms.
#pragma once

#include "base/runs/run_folder.h"

namespace drop7 {

// Whether the folder has the file in which a rollout or a tuning kept its record.
bool holds_earlier_run(const fs::path& folder, const std::string& kind);

// Returns such a run's record in today's form, or an empty table if there is none. A tuning's
// values go into its journal. Throws UserError.
Node take_up_earlier_run(const RunFolder& folder, const std::string& kind);

}  // namespace drop7
