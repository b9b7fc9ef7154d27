#pragma once

#include "search/spec.h"

namespace drop7 {

// A parameter in a two-ply judge's record: 0 if its values are used as they are. Pinned at 1, it
// puts any leaf on the curve for one-ply values.
constexpr const char* kCurved = "curved";

// A judge that looks so many plies ahead. Its name is a leaf's, or `best` for that one's network.
// Throws UserError.
LoadedLeaf load_judge(const PolicySpec& spec, int depth = 1);

}  // namespace drop7
