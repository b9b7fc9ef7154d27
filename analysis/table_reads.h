// How often a search reads entries that training never touched.
#pragma once

#include "base/files/path.h"
#include "ntuple/census.h"
#include "search/spec.h"

namespace drop7 {

struct ReadCounts {
  std::string policy;
  std::uint64_t boards = 0;  // that were sampled, of those that the search valued
  std::uint64_t untouched_reads = 0;
  std::uint64_t boards_with_untouched = 0;
};

// `search`, like ntuple-d3s7, plays so many moves over the tables of `file`, in games that belong
// to no seed. Adds the reads of an even sample of the boards that it values to `rows`. Throws
// UserError for any policy but a search over those tables.
ReadCounts count_search_reads(const fs::path& file, PolicySpec search, int moves,
                              std::vector<FillRow>& rows);

}  // namespace drop7
