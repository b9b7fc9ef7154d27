#pragma once

// The names that rest on a value network or on the selective search.

#include <string>

#include "search/registry.h"

namespace drop7 {

// value-dDsS and value-direct, over the network in `weights` or the built-in one.
LeafFamily value_family();

// The selective search over the leaf family `leaf`, at the spec's effort.
NamedPolicy selective_policy(const std::string& name, const std::string& leaf);

}  // namespace drop7
