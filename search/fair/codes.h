#pragma once

// One-byte codes for the fair leaf's fractions, so that vectors of bytes can compare and sort them.

#include <algorithm>
#include <array>
#include <cstdint>

namespace drop7 {

// Along one axis a disc's grow is 1 halved some number of times, or 0, which is coded as this.
// A column gives at most 5 halvings and a row 41, or 29 if the column gives from 1 to 5.
constexpr int kNever = 63;

constexpr double halved(int halvings) {
  return halvings >= kNever ? 0 : 1 / static_cast<double>(std::uint64_t{1} << halvings);
}

// Stands for either(halved(a), halved(b)). A greater grow has a smaller rank.
constexpr int grow_rank(int a, int b) {
  const int least = std::min(a, b);
  return 32 * std::min(least, 5) + std::min(std::max(a, b), 31) + std::max(least - 5, 0);
}
constexpr int kNoGrowRank = grow_rank(kNever, kNever);
static_assert(kNoGrowRank < 256);

// Along an axis a disc can grow or shrink, never both. Index h holds a grow of h halvings. Index
// 256 × excess + rank holds, negated, the shrink that another disc of that rank gives.
inline constexpr auto kAxisValues = [] {
  std::array<double, 256 * 7> values{};
  for (int a = 0; a <= kNever; ++a) {
    values[a] = halved(a);
    for (const int b : {0, 1, 2, 3, 4, 5, kNever}) {
      if (a >= 31 && a != kNever && b != kNever) continue;
      const double grow = 1 - (1 - halved(a)) * (1 - halved(b));
      for (int excess = 1; excess < 7; ++excess) {
        values[256 * excess + grow_rank(a, b)] = -grow * halved(excess - 1);
      }
    }
  }
  return values;
}();

}  // namespace drop7
