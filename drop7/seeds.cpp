#include "drop7/seeds.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <optional>

#include "drop7/error.h"
#include "drop7/numbers.h"

namespace drop7 {
namespace {

constexpr std::uint64_t kSeedCount = std::uint64_t{1} << 32;

// With no spaces, and without the ".0" that a table of reals gives a whole number.
std::string bare_seed(std::string_view typed) {
  std::string text = plain_text(typed);
  text.erase(text.find_last_not_of(" \t") + 1).erase(0, text.find_first_not_of(" \t"));
  return text.substr(0, text.size() - (text.ends_with(".0") ? 2 : 0));
}

bool touches_top_bytes(const SeedRange& seeds, std::initializer_list<std::uint32_t> bytes) {
  return std::ranges::any_of(bytes, [&](std::uint32_t byte) {
    return seeds.overlaps({byte << 24, 1 << 24});
  });
}

}  // namespace

SeedRange make_seed_range(std::uint32_t start, std::uint64_t count) {
  if (count > kSeedCount - start) {
    throw UserError(
        fmt::format("the seed range {}:{} runs past 0xffffffff", seed_text(start), count));
  }
  return {start, count};
}

void require_unambiguous_seed(std::string_view typed) {
  const std::string text = bare_seed(typed);
  const std::uint64_t decimal = parse_unsigned(text).value_or(kSeedCount);
  if (decimal >= kSeedCount || text.find_first_not_of("0123456789e") != std::string::npos) return;
  if (text.size() != 8 && text.find('e') == std::string::npos) return;
  throw UserError(fmt::format(
      "the seed {0} is ambiguous: write 0x{0} if it is hexadecimal, or {1} if it is decimal", text,
      seed_text(static_cast<std::uint32_t>(decimal))));
}

std::uint32_t parse_seed(std::string_view text) {
  require_unambiguous_seed(text);
  const std::string bare = bare_seed(text);
  // One like 1.68E+07 is thereby refused, since a spreadsheet has dropped its last digits.
  const bool has_letter = bare.find_first_of("abcdef") != std::string::npos;
  const auto seed = parse_unsigned(has_letter && !bare.starts_with("0x") ? "0x" + bare : bare);
  if (!seed || *seed >= kSeedCount) {
    throw UserError(fmt::format("'{}' is not a seed from 0x00000000 to 0xffffffff", text));
  }
  return static_cast<std::uint32_t>(*seed);
}

SeedRange parse_seed_range(std::string_view text) {
  const auto colon = text.find(':');
  const auto count =
      colon == std::string_view::npos ? std::nullopt : parse_unsigned(text.substr(colon + 1));
  if (!count) {
    throw UserError(
        fmt::format("'{}' is not a seed range: write START:COUNT, like 0xa52f2580:64", text));
  }
  return make_seed_range(parse_seed(text.substr(0, colon)), *count);
}

std::string seed_text(std::uint32_t seed) { return fmt::format("0x{:08x}", seed); }

std::string to_text(const SeedRange& seeds) {
  return fmt::format("{}:{}", seed_text(seeds.start), seeds.count);
}

std::vector<SeedRange> merged(std::vector<SeedRange> ranges) {
  std::ranges::sort(ranges, {}, &SeedRange::start);
  std::vector<SeedRange> apart;
  for (const SeedRange& range : ranges) {
    if (range.count == 0) continue;
    if (apart.empty() || range.start > apart.back().end()) {
      apart.push_back(range);
    } else {
      apart.back().count = std::max(apart.back().end(), range.end()) - apart.back().start;
    }
  }
  return apart;
}

bool touches_protected_seeds(const SeedRange& seeds) {
  return touches_top_bytes(seeds, {0x7d, 0xd7});
}

void require_playable(const SeedRange& seeds, bool allowed) {
  if (!allowed && touches_protected_seeds(seeds)) {
    throw UserError(fmt::format(
        "the seeds {} touch the protected cohorts 0x7d…… and 0xd7……: choose others, or pass "
        "--allow-protected-seeds",
        to_text(seeds)));
  }
}

bool touches_published_seeds(const SeedRange& seeds) {
  return touches_protected_seeds(seeds) || seeds.overlaps({0x5eed0000, 1 << 16}) ||
         touches_top_bytes(
             seeds, {0x2d, 0x2e, 0x3d, 0x3e, 0x3f, 0x4d, 0x5d, 0x6d, 0x6e, 0x8d, 0x8e, 0xa5});
}

bool is_allocatable(const SeedRange& seeds) {
  return seeds.end() <= 0xe0000000 && !touches_published_seeds(seeds);
}

}  // namespace drop7
