#pragma once

// Gates for any leaf. Each samples `count` positions, and its name begins with the leaf's.

#include "gates/gate.h"
#include "search/policies.h"

namespace drop7 {

Gate finite_leaf_gate(const LoadedLeaf& leaf, std::size_t count);

// A value is the same alone, in any batch and through evaluate_discs, and ignores the next disc if
// the leaf says that it does.
Gate leaf_batch_gate(const LoadedLeaf& leaf, std::size_t count);

Gate leaf_vector_gate(const LoadedLeaf& leaf, std::size_t count);

// Every value has the bits that `reference` gives.
Gate leaf_reference_gate(const LoadedLeaf& leaf,
                         const std::function<double(const Position&)>& reference,
                         std::size_t count);

// The first three: what every leaf must pass.
Gates leaf_gates(const LoadedLeaf& leaf, std::size_t count);

}  // namespace drop7
