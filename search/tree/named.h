#pragma once

#include "policy/family.h"

namespace drop7 {

// NAME-tree, at the spec's effort.
NamedPolicy tree_policy(const LeafFamily& family);

}  // namespace drop7
