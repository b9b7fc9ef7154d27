#pragma once

// Checks for any leaf. Each samples `count` positions, and its name begins with the leaf's.

#include "checks/check.h"
#include "search/policies.h"

namespace drop7 {

Check finite_leaf_check(const LoadedLeaf& leaf, std::size_t count);

// A value is the same alone, in any batch and through evaluate_discs, and ignores the next disc if
// the leaf says that it does.
Check leaf_batch_check(const LoadedLeaf& leaf, std::size_t count);

Check leaf_vector_check(const LoadedLeaf& leaf, std::size_t count);

// Every value has the bits that `reference` gives.
Check leaf_reference_check(const LoadedLeaf& leaf,
                           const std::function<double(const Position&)>& reference,
                           std::size_t count);

// The first three: what every leaf must pass.
Checks leaf_checks(const LoadedLeaf& leaf, std::size_t count);

}  // namespace drop7
