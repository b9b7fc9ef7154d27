#pragma once

#include "search/reference_search.h"

namespace drop7 {

// The reference search as it is defined: every sample is played by plain_move, and every leaf is
// valued on its own. Gives the column and the values.
Decision plain_search(const Leaf& leaf, const SearchShape& shape, const Position& position);

}  // namespace drop7
