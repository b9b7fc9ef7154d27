#pragma once

#include "search/family.h"

namespace drop7 {

// NAME-tree.
NamedPolicy tree_policy(const LeafFamily& family);

}  // namespace drop7
