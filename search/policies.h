// Policies made from their names.
#pragma once

#include <memory>

#include "search/reference_search.h"
#include "search/spec.h"

namespace drop7 {

// Throws UserError for an unknown name, a setting that the policy does not take, or a model that
// fails to load.
std::shared_ptr<const Policy> make_policy(const PolicySpec& spec);

// The leaf that `spec.policy` begins with, like fair, ntuple or value, blended if the spec says so.
// Throws as make_policy does, and for a setting that only a search would take.
LoadedLeaf load_leaf(const PolicySpec& spec);

}  // namespace drop7
