#pragma once

#include <functional>

#include "drop7/move.h"
#include "drop7/position.h"
#include "search/fair/weights.h"
#include "search/reference_search.h"

namespace drop7 {

// The reference search as it is defined: every sample is played by plain_move, and every leaf is
// valued on its own. Gives the column and the values.
Decision plain_search(const Leaf& leaf, const SearchShape& shape, const Position& position);

// The fair leaf as it is defined, a cell at a time.
double plain_fair_leaf(const Position& position, const FairWeights& weights);

// The rules as they are written, on a grid of numbers. Has the contract of play_move.
MoveResult plain_move(Position& position, int column, const std::function<int()>& reveal);

}  // namespace drop7
