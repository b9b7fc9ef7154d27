// The policies that the selective search makes of a leaf that estimates points to come.
#pragma once

#include "search/family.h"

namespace drop7 {

// NAME-selective.
NamedPolicy selective_policy(const LeafFamily& family);

// NAME-direct: its first ply alone.
NamedPolicy one_ply_policy(const LeafFamily& family);

}  // namespace drop7
