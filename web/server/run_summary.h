#pragma once

#include "base/files/path.h"
#include "base/text/document.h"

namespace drop7::web {

// How far a training run or a screen has come, and its curves: Summary in web/client/pages/runs.ts.
// Throws UserError.
Node run_summary(const fs::path& folder);

}  // namespace drop7::web
