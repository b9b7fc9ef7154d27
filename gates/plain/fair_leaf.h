#pragma once

#include "drop7/position.h"
#include "search/fair/weights.h"

namespace drop7 {

// The fair leaf as it is defined, a cell at a time.
double plain_fair_leaf(const Position& position, const FairWeights& weights);

}  // namespace drop7
