#pragma once

#include "train/value/settings.h"

namespace drop7 {

// The design, batch, pool and stages of a network for the tree search, given so much time.
ValueSettings settings_for_time(double seconds, int threads);

}  // namespace drop7
