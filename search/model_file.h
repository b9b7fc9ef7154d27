#pragma once

#include "base/files/path.h"

namespace drop7 {

// The path itself, unless it is a run's folder: then its frozen best model, or else its final one,
// or its tuned weights. A note says which. Any of them may be compressed, as in a published
// folder. Throws UserError if the folder has none.
fs::path model_file(const fs::path& path);

}  // namespace drop7
