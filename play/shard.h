#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "drop7/seeds.h"

namespace drop7 {

constexpr std::uint32_t kMaxShards = 10'000;

// Every `count`-th seed of a block, with all of the arms. The default is the whole block.
struct Shard {
  std::uint32_t number = 1;  // from 1
  std::uint32_t count = 1;

  bool holds(const SeedRange& block, std::uint32_t seed) const {
    return (seed - block.start) % count == number - 1;
  }

  friend bool operator==(const Shard&, const Shard&) = default;
};

// Like 2/4. Shard 0 is the last one, so a job array may count from 0 or from 1. Throws UserError.
Shard parse_shard(std::string_view text);
std::string to_text(const Shard& shard);

constexpr std::string_view kShardFolderPrefix = "shard-";
std::string folder_name(const Shard& shard);

}  // namespace drop7
