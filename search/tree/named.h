#pragma once

#include "search/family.h"

namespace drop7 {

// At the spec's effort, which is added to the name in `leaf.info`, and with its parameters.
std::shared_ptr<const Policy> tree_at_effort(LoadedLeaf leaf, const PolicySpec& spec);

// NAME-tree.
NamedPolicy tree_policy(const LeafFamily& family);

}  // namespace drop7
