#pragma once

// The published expectimax search, for any leaf.

#include <memory>

#include "search/spec.h"

namespace drop7 {

// What a move that ends the game leaves.
constexpr double kGameOverValue = -1'000'000;

// Throws UserError for a depth past kMaxDepth or strata past kMaxStrata.
void require_within_limits(const SearchShape& shape);

// What decisions cost. None of it depends on the processor.
struct SearchCounts {
  std::uint64_t moves = 0;      // (position, column) pairs
  std::uint64_t simulated = 0;  // once for a move that reveals nothing, else once a stratum
  std::uint64_t leaves = 0;     // samples in the last ply: what an ordinary memo would leave
  std::uint64_t valued = 0;     // boards handed to the leaf

  SearchCounts& operator+=(const SearchCounts& more);
};

// One decision, shared among `threads`, in at most 30 MB for each ply and each thread. Adds to
// `counts`. A search that has run for about a second throws Interrupted at the host's stop.
Decision reference_search(const Leaf& leaf, const SearchShape& shape, int threads,
                          const Position& position, ColumnSet allowed, SearchCounts& counts);

// The reference search over any leaf, named like LEAF-d3s7. `threads` share each decision. Throws
// UserError for a depth, strata or thread count past its limit.
std::shared_ptr<const Policy> make_reference_policy(LoadedLeaf leaf, int depth,
                                                    int strata = kDefaultStrata, int threads = 1);

}  // namespace drop7
