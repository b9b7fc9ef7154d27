#pragma once

#include <string>
#include <vector>

#include "base/files/path.h"

namespace drop7 {

// Joins the shards in `folders` (each a shard's own folder, or the one that holds it) into a
// finished screen in `out`, and returns the result as text. Throws UserError for a gap, an overlap,
// mixed plans or mixed players.
std::string merge_shards(const std::vector<fs::path>& folders, const fs::path& out,
                         const fs::path& ledger, int threads);

}  // namespace drop7
