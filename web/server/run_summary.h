#pragma once

#include "base/pages/page.h"

namespace drop7::web {

// How far a training run or a screen has come, and its curves: Summary in web/client/pages/runs.ts.
// Throws UserError.
Node run_summary(const fs::path& folder);
// The page of a training run or a finished screen. Throws UserError.
Page run_report(const fs::path& folder);

}  // namespace drop7::web
