#pragma once

#include "policy/spec.h"

namespace drop7 {

constexpr const char* kBlendParameter = "blend";

// Throws UserError unless the share is 0 to 1.
void require_blend_share(double share);

// (1 - share) × fair + share × model, under the model's name. At 0 it is the fair leaf itself, and
// `model.leaf` may be null.
LoadedLeaf blend(const LoadedLeaf& fair, LoadedLeaf model, double share);

}  // namespace drop7
