#pragma once

#include <memory>

#include "nnue/published/network.h"
#include "nnue/survival/network.h"
#include "search/family.h"

namespace drop7 {

constexpr int kPointsPerMove = kRisePoints / kMovesPerRise;

// Those points for each move that a survival network expects.
std::shared_ptr<const Leaf> make_survival_leaf(std::shared_ptr<const SurvivalNetwork> network);
std::shared_ptr<const Leaf> make_survival_leaf(std::shared_ptr<const PublishedNetwork> network);

// survival-dDsS, blended half and half with the fair leaf unless the spec says otherwise.
LeafFamily survival_family();

}  // namespace drop7
