#pragma once

// Gates for any policy. Each samples `count` positions, and its name begins with the policy's.

#include "gates/gate.h"
#include "search/policies.h"
#include "search/reference_search.h"

namespace drop7 {

using SharedPolicy = std::shared_ptr<const Policy>;

// The same column, and values with the same bits.
bool same_answer(const Decision& a, const Decision& b);

// The column is open and allowed, and there is one whenever there can be.
Gate legality_gate(const SharedPolicy& policy, std::size_t count);

Gate finite_policy_gate(const SharedPolicy& policy, std::size_t count);

// The answer depends on the public position alone: not on what was asked before, nor on the bytes
// between a Position's members. A finished game has no answer.
Gate information_gate(const SharedPolicy& policy, std::size_t count);

// A mirrored position gets the mirrored column and values.
Gate mirror_gate(const SharedPolicy& policy, std::size_t count);

Gate policy_vector_gate(const SharedPolicy& policy, std::size_t count);

// `threaded` is `serial` with several search threads, and is asked from several threads at once.
Gate thread_gate(const SharedPolicy& serial, const SharedPolicy& threaded, std::size_t count);

// The column and every value are those of plain_search.
Gate plain_search_gate(const SharedPolicy& policy, const std::shared_ptr<const Leaf>& leaf,
                       const SearchShape& shape, std::size_t count);

// The first five, or only two for a policy that is not repeatable.
Gates policy_gates(const SharedPolicy& policy, std::size_t count);

}  // namespace drop7
