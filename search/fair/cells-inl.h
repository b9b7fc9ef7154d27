// The first half of the fair leaf: all that is whole numbers, with a board in each byte of a
// vector.

#if defined(DROP7_FAIR_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_FAIR_CELLS_INL_H
#undef DROP7_FAIR_CELLS_INL_H
#else
#define DROP7_FAIR_CELLS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <span>

#include "drop7/position.h"
#include "search/fair/codes.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE::fair {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::uint8_t> kBytes;
constexpr std::size_t kBlock = hn::MaxLanes(kBytes);  // boards
using Bytes = hn::Vec<decltype(kBytes)>;
using Line = std::array<Bytes, kColumns>;  // a row, or a column from the floor

// Cells by their index in text order, so that the bits come in the order that terms are summed.
using TextCells = std::uint64_t;
constexpr TextCells kLeftEdge = 0x40810204081;
constexpr TextCells kRightEdge = kLeftEdge << (kColumns - 1);
constexpr int text_index(int column, int level) { return (kRows - 1 - level) * kColumns + column; }

HWY_INLINE Bytes all(int value) { return hn::Set(kBytes, static_cast<std::uint8_t>(value)); }
// These three give all ones where they hold.
HWY_INLINE Bytes equal(Bytes a, Bytes b) { return hn::VecFromMask(kBytes, a == b); }
HWY_INLINE Bytes is_zero(Bytes a) { return equal(a, all(0)); }
HWY_INLINE Bytes greater(Bytes a, Bytes b) {  // of numbers below 128
  const hn::RebindToSigned<decltype(kBytes)> with_sign;
  return hn::VecFromMask(
      kBytes, hn::RebindMask(kBytes, hn::BitCast(with_sign, a) > hn::BitCast(with_sign, b)));
}
HWY_INLINE Bytes choose(Bytes where, Bytes yes, Bytes no) {
  return hn::IfThenElse(hn::MaskFromVec(where), yes, no);
}

// Where in a block something holds.
struct Places {
  TextCells cells;                          // on any board; like boards keep this small
  std::array<std::uint64_t, kCells> lanes;  // for each of those cells, a bit for each board

  HWY_INLINE void set(int cell, Bytes where) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kBytes, hn::MaskFromVec(where), reinterpret_cast<std::uint8_t*>(&bits));
    lanes[cell] = bits;
    cells |= TextCells{bits != 0} << cell;
  }
};

// A sum of squares that is too large for one byte.
struct SquareSum {
  Bytes quarters;
  Bytes odds;

  HWY_INLINE void add(Bytes count, int root) {
    for (int i = 0; i < root * root / 4; ++i) quarters += count;
    if (root % 2 != 0) odds += count;
  }
};

// A block of boards. Arrays of cells are in text order, and hold only the cells that matter.
struct Cells {
  Places numbered;
  Places solid;
  Places cracked;
  Places ones;
  Places twos;
  Places dead;

  std::array<Bytes, kCells> number;  // 0 unless numbered
  std::array<Bytes, kCells> grow_rank;
  std::array<Bytes, kCells> row_too_long;
  // Where kAxisValues holds each disc's grow or shrink along its row, and along its column.
  using Codes = std::array<std::uint16_t, kBlock>;
  std::array<Codes, kCells> row_code;
  std::array<Codes, kCells> column_code;

  Line heights;
  Bytes solid_count;
  Bytes cracked_count;
  Bytes numbered_count;
  Bytes high_low_count;
  SquareSum height_load;
  SquareSum low_height_risk;
};

// Exchanges the bits of `a` under mask << shift with those of `b` under the mask.
template <int kShift>
HWY_INLINE void exchange_bits(Bytes& a, Bytes& b, int mask) {
  const Bytes differing = (hn::ShiftRight<kShift>(a) ^ b) & all(mask);
  b ^= differing;
  a ^= hn::ShiftLeft<kShift>(differing);
}

// Returns the cells' contents, column by column. Lanes past the last position repeat it.
inline void unpack(std::span<const Position> positions, std::array<Line, kColumns>& contents) {
  HWY_ALIGN std::uint32_t halves[4][2][kBlock];
  for (std::size_t lane = 0; lane < kBlock; ++lane) {
    const Board& board = positions[std::min(lane, positions.size() - 1)].board;
    for (int k = 0; k < 4; ++k) {
      halves[k][0][lane] = static_cast<std::uint32_t>(board.planes[k]);
      halves[k][1][lane] = static_cast<std::uint32_t>(board.planes[k] >> 32);
    }
  }
  Bytes bits[8][4];
  for (int k = 0; k < 4; ++k) {
    for (int c = 0; c < 8; c += 4) {
      hn::LoadInterleaved4(kBytes, reinterpret_cast<const std::uint8_t*>(halves[k][c / 4]),
                           bits[c][k], bits[c + 1][k], bits[c + 2][k], bits[c + 3][k]);
    }
  }
  for (int column = 0; column < kColumns; ++column) {
    Bytes* planes = bits[column];
    // Afterwards planes[k] holds level k in its low four bits, and level k + 4 in the others.
    for (int k = 0; k < 2; ++k) exchange_bits<1>(planes[2 * k], planes[2 * k + 1], 0x55);
    for (int k = 0; k < 2; ++k) exchange_bits<2>(planes[k], planes[k + 2], 0x33);
    for (int k = 0; k < 4; ++k) contents[column][k] = planes[k] & all(15);
    for (int k = 0; k < 3; ++k) contents[column][k + 4] = hn::ShiftRight<4>(planes[k]);
  }
}

// Sorts a row's cells into their kinds and counts them. Returns false if it is empty.
HWY_INLINE bool count_row(const std::array<Line, kColumns>& contents, int level, Cells& cells) {
  Bytes solids = all(0);
  Bytes cracks = all(0);
  Bytes discs = all(0);
  Bytes lows = all(0);
#pragma GCC unroll 7
  for (int column = 0; column < kColumns; ++column) {
    const int cell = text_index(column, level);
    const Bytes content = contents[column][level];
    const Bytes solid = equal(content, all(kSolid));
    const Bytes cracked = equal(content, all(kCracked));
    const Bytes number = hn::AndNot(solid | cracked, content);
    const Bytes numbered = greater(number, all(0));
    cells.number[cell] = number;
    cells.numbered.set(cell, numbered);
    cells.solid.set(cell, solid);
    cells.cracked.set(cell, cracked);
    cells.heights[column] -= greater(content, all(0));
    solids -= solid;
    cracks -= cracked;
    discs -= numbered;
    lows -= numbered & greater(all(3), number);
  }
  cells.solid_count += solids;
  cells.cracked_count += cracks;
  cells.numbered_count += discs;
  cells.height_load.add(solids + cracks + discs, level + 1);
  cells.low_height_risk.add(lows, std::max(level - 1, 0));
  if (level >= 4) cells.high_low_count += lows;
  return !hn::AllTrue(kBytes, solids + cracks + discs == all(0));
}

inline void count_cells(const std::array<Line, kColumns>& contents, Cells& cells) {
  const Bytes zero = all(0);
  cells.numbered.cells = cells.solid.cells = cells.cracked.cells = 0;
  cells.solid_count = cells.cracked_count = cells.numbered_count = cells.high_low_count = zero;
  cells.height_load = cells.low_height_risk = {zero, zero};
  cells.heights.fill(zero);
#pragma GCC unroll 7
  for (int level = 0; level < kRows; ++level) {
    if (!count_row(contents, level, cells)) break;
  }
}

// As grow_rank in search/fair/codes.h.
HWY_INLINE Bytes rank_of(Bytes a, Bytes b) {
  const Bytes least = hn::Min(a, b);
  return hn::ShiftLeft<5>(hn::Min(least, all(5))) + hn::Min(hn::Max(a, b), all(31)) +
         hn::SaturatedSub(least, all(5));
}

// For each disc of a row, the halvings of its grow along it.
HWY_INLINE void row_halvings(const Cells& cells, int level, Line& halvings) {
  // A span's cost less one is ends[last] - starts[first]. A disc just outside adds 64, and a cost
  // of 0 wraps round, so that neither counts. A span with a gap at each end holds whole runs.
  Line starts;
  Line ends;
  Bytes cost = all(0);
  starts[0] = all(1);
  for (int x = 0; x < kColumns; ++x) {
    const Bytes deficit = hn::SaturatedSub(all(level + 1), cells.heights[x]);
    const Bytes blocking = is_zero(deficit) & all(64);
    if (x > 0) ends[x - 1] += blocking;
    ends[x] = cost += deficit;
    if (x + 1 < kColumns) starts[x + 1] = cost + all(1) - blocking;
  }
  halvings.fill(all(kNever));
#pragma GCC unroll 6
  for (int span = 2; span <= kDiscs; ++span) {
#pragma GCC unroll 7
    for (int x = 0; x < kColumns; ++x) {
      Bytes least = all(kNever);
#pragma GCC unroll 7
      for (int first = std::max(0, x - span + 1); first <= std::min(x, kColumns - span); ++first) {
        least = hn::Min(least, ends[first + span - 1] - starts[first]);
      }
      const Bytes number = cells.number[text_index(x, level)];
      halvings[x] = choose(equal(number, all(span)), least, halvings[x]);
    }
  }
}

HWY_INLINE Bytes column_halvings(Bytes number, Bytes height) {
  return hn::Min(number - height - all(1), all(kNever));
}

// Sorts any seven, and so any stretch of them if the pairs that leave the stretch are skipped.
constexpr std::array<std::array<int, 2>, 16> kSortingNetwork = {{{0, 6},
                                                                 {2, 3},
                                                                 {4, 5},
                                                                 {0, 2},
                                                                 {1, 4},
                                                                 {3, 6},
                                                                 {0, 1},
                                                                 {2, 5},
                                                                 {3, 4},
                                                                 {1, 2},
                                                                 {4, 6},
                                                                 {2, 3},
                                                                 {4, 5},
                                                                 {1, 2},
                                                                 {3, 4},
                                                                 {5, 6}}};

// Stores a disc's code along one axis, and returns where its run is too long. The run lies from
// `start` to before `end` in `sorted`, greatest grow first.
HWY_INLINE Bytes store_code(const Line& sorted, Bytes start, Bytes end, Bytes number, Bytes rank,
                            Bytes halvings, Cells::Codes& codes) {
  const Bytes place = hn::AndNot(is_zero(number), hn::SaturatedSub(end, number));
  const Bytes excess = hn::SaturatedSub(place, start);
  Bytes with_self = sorted[0];
  Bytes past_self = sorted[1];
  for (int i = 2; i < kColumns; ++i) {
    const Bytes here = equal(place, all(i));
    with_self = choose(here, sorted[i - 1], with_self);
    past_self = choose(here, sorted[i], past_self);
  }
  // A disc that is itself among the greatest is passed over.
  const Bytes other = choose(equal(hn::Min(rank, with_self), rank), past_self, with_self);
  const Bytes too_long = greater(excess, all(0));
  hn::StoreInterleaved2(choose(too_long, other, halvings), excess, kBytes,
                        reinterpret_cast<std::uint8_t*>(codes.data()));
  return too_long;
}

// Ranks the grows of a row's discs, and stores their codes along it.
inline void code_row(Cells& cells, int level) {
  const int first = text_index(0, level);
  Line halvings;
  row_halvings(cells, level, halvings);
  Line sorted;
  Line gaps;
  for (int x = 0; x < kColumns; ++x) {
    const Bytes vertical = column_halvings(cells.number[first + x], cells.heights[x]);
    sorted[x] = cells.grow_rank[first + x] = rank_of(halvings[x], vertical);
    gaps[x] = greater(all(level + 1), cells.heights[x]);
  }
  Line starts;
  Line ends;
  starts[0] = all(0);
  ends[kColumns - 1] = all(kColumns);
  for (int x = 1, y = kColumns - 2; x < kColumns; ++x, --y) {
    starts[x] = hn::Max(starts[x - 1], (gaps[x - 1] | gaps[x]) & all(x));
    ends[y] = choose(gaps[y + 1], all(y + 1), ends[y + 1]);
  }
#pragma GCC unroll 16
  for (const auto& [left, right] : kSortingNetwork) {
    const Bytes apart = greater(starts[right], all(left));
    const Bytes least = hn::Min(sorted[left], sorted[right] | apart);
    sorted[right] = hn::Max(sorted[right], hn::AndNot(apart, sorted[left]));
    sorted[left] = least;
  }
  for (TextCells discs = cells.numbered.cells >> first & 0x7f; discs != 0; discs &= discs - 1) {
    const int x = std::countr_zero(discs);
    const int cell = first + x;
    cells.row_too_long[cell] = store_code(sorted, starts[x], ends[x], cells.number[cell],
                                          cells.grow_rank[cell], halvings[x], cells.row_code[cell]);
  }
}

// Stores the codes along a column, once every row has been through code_row.
inline void code_column(Cells& cells, int column) {
  Line sorted;
  for (int level = 0; level < kRows; ++level) {
    sorted[level] = cells.grow_rank[text_index(column, level)];
  }
#pragma GCC unroll 16
  for (const auto& [low, high] : kSortingNetwork) {
    const Bytes least = hn::Min(sorted[low], sorted[high]);
    sorted[high] = hn::Max(sorted[low], sorted[high]);
    sorted[low] = least;
  }
  const Bytes height = cells.heights[column];
  for (TextCells discs = cells.numbered.cells & kLeftEdge << column; discs != 0;
       discs &= discs - 1) {
    const int cell = std::countr_zero(discs);
    const Bytes number = cells.number[cell];
    const Bytes too_long = store_code(sorted, all(0), height, number, cells.grow_rank[cell],
                                      column_halvings(number, height), cells.column_code[cell]);
    cells.dead.set(cell, cells.row_too_long[cell] & too_long & greater(all(3), number));
    cells.ones.set(cell, equal(number, all(1)));
    cells.twos.set(cell, equal(number, all(2)));
  }
}

// Takes from 1 to kBlock positions.
inline void read_cells(std::span<const Position> positions, Cells& cells) {
  std::array<Line, kColumns> contents;
  unpack(positions, contents);
  count_cells(contents, cells);
  for (int level = 0; level < kRows; ++level) {
    const int first = text_index(0, level);
    if ((cells.numbered.cells >> first & 0x7f) != 0) {
      code_row(cells, level);
    } else {
      std::fill_n(&cells.grow_rank[first], kColumns, all(kNoGrowRank));
    }
  }
  cells.dead.cells = cells.ones.cells = cells.twos.cells = 0;
  for (int column = 0; column < kColumns; ++column) code_column(cells, column);
}

}  // namespace drop7::HWY_NAMESPACE::fair
HWY_AFTER_NAMESPACE();

#endif
