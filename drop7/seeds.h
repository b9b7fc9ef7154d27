#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace drop7 {

// The seeds start, start + 1, … start + count - 1.
struct SeedRange {
  std::uint32_t start = 0;
  std::uint64_t count = 0;

  constexpr std::uint64_t end() const { return start + count; }
  constexpr std::uint32_t operator[](std::uint64_t index) const {
    return static_cast<std::uint32_t>(start + index);
  }
  constexpr bool overlaps(const SeedRange& other) const {
    return count != 0 && other.count != 0 && start < other.end() && other.start < end();
  }

  friend constexpr bool operator==(const SeedRange&, const SeedRange&) = default;
};

// drop7-bench has read these, so a trial or a benchmark spoils no fresh seeds on them.
constexpr SeedRange kSpentSeeds{0xa52f2580, 1 << 16};

// Throws UserError if the range runs past 0xffffffff.
SeedRange make_seed_range(std::uint32_t start, std::uint64_t count);

// Throws UserError for a seed that could be decimal or hexadecimal: eight bare digits, or one like
// 1e6.
void require_unambiguous_seed(std::string_view text);

// A seed is hexadecimal after `0x` or if it has a letter, and otherwise decimal; a range is
// `START:COUNT`. Both throw UserError, also for an ambiguous seed.
std::uint32_t parse_seed(std::string_view text);
SeedRange parse_seed_range(std::string_view text);

// `0x` and eight digits.
std::string seed_text(std::uint32_t seed);
std::string to_text(const SeedRange& seeds);

// The same seeds, in ranges that are sorted and do not touch.
std::vector<SeedRange> merged(std::vector<SeedRange> ranges);

// drop7-bench's protected and final cohorts, played only when the user insists.
bool touches_protected_seeds(const SeedRange& seeds);
// Throws UserError if the range touches those cohorts and `allowed` is false.
void require_playable(const SeedRange& seeds, bool allowed);

// Seeds that drop7-bench has read, the protected ones among them: never fresh evidence.
bool touches_published_seeds(const SeedRange& seeds);

// Whether the range may be handed out as a fresh block: it is neither published nor among the seeds
// from 0xe0000000 up, which are kept for acceptance runs.
bool is_allocatable(const SeedRange& seeds);

}  // namespace drop7
