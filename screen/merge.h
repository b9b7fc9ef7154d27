#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace drop7 {

// Joins the shards in `folders` (each a shard's own folder, or the one that holds it) into a
// finished screen in `out`, and returns the result as text. Throws UserError for a gap, an overlap,
// mixed plans or mixed players.
std::string merge_shards(const std::vector<std::filesystem::path>& folders,
                         const std::filesystem::path& out, const std::filesystem::path& ledger,
                         int threads);

}  // namespace drop7
