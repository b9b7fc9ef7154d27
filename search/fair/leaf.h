#pragma once

#include "search/fair/weights.h"
#include "search/family.h"

namespace drop7 {

// The published heuristic, of the board as given: a mirror image can differ in the last bits.
std::shared_ptr<const Leaf> make_fair_leaf(const FairWeights& weights = published_fair_weights());

// The published weights, then those of the spec's weights file, then its parameters.
LoadedLeaf load_fair_leaf(const PolicySpec& spec);

LeafFamily fair_family();

}  // namespace drop7
