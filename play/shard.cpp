#include "play/shard.h"

#include <fmt/format.h>

#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto number = parse_unsigned(text.substr(0, slash));
  const auto count = parse_unsigned(slash != std::string_view::npos ? text.substr(slash + 1) : "");
  if (!number || !count || *count == 0 || *count > kMaxShards || *number > *count) {
    throw UserError(fmt::format("{} is not a shard: write I/N, like 2/4, with N at most {}",
                                in_quotes(text), kMaxShards));
  }
  return {static_cast<std::uint32_t>(*number == 0 ? *count : *number),
          static_cast<std::uint32_t>(*count)};
}

std::string to_text(const Shard& shard) { return fmt::format("{}/{}", shard.number, shard.count); }

std::string folder_name(const Shard& shard) {
  return fmt::format("{}{}-of-{}", kShardFolderPrefix, shard.number, shard.count);
}

}  // namespace drop7
