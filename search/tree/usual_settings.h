#pragma once

// The tree search's settings where none is given.

#include "search/effort.h"
#include "search/tree/settings.h"

namespace drop7 {

// For a leaf that predicts its errors.
TreeSettings usual_settings(Effort effort);

// For one that does not, and is off by so many points. An effort takes about the same work at any
// error.
TreeSettings usual_settings(Effort effort, double leaf_error);

}  // namespace drop7
