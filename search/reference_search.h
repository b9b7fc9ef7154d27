#pragma once

// The published expectimax search, for any leaf.

#include "search/leaf.h"
#include "search/policy.h"

namespace drop7 {

// What a move that ends the game leaves.
constexpr double kGameOverValue = -1'000'000;

struct SearchShape {
  int depth = 1;
  int strata = 1;
};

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
// `counts`. A search that has run for about a second throws Interrupted if an interrupt is caught.
Decision reference_search(const Leaf& leaf, const SearchShape& shape, int threads,
                          const Position& position, ColumnSet allowed, SearchCounts& counts);

}  // namespace drop7
