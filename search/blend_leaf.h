#pragma once

#include "search/parameter.h"
#include "search/spec.h"

namespace drop7 {

// The model's share.
inline Parameter blend_parameter() { return {"blend", 0, 1}; }

// (1 - share) × fair + share × model, under the model's name. At 0 it is the fair leaf itself, and
// `model.leaf` may be null.
LoadedLeaf blend(const LoadedLeaf& fair, LoadedLeaf model, double share);

}  // namespace drop7
