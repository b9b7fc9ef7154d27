#pragma once

#include "train/value/settings.h"

namespace drop7 {

// The shape, batch and stages that make the best network for the tree search in so much time.
ValueSettings settings_for_time(double seconds, int threads);

}  // namespace drop7
