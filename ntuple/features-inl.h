// Patterns of several boards at once, a board to a vector lane. Compiled once per vector target.

#if defined(DROP7_NTUPLE_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NTUPLE_FEATURES_INL_H
#undef DROP7_NTUPLE_FEATURES_INL_H
#else
#define DROP7_NTUPLE_FEATURES_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "ntuple/layout.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<std::uint32_t, 8>;
using WordVector = hn::Vec<Words>;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(Words()));

// Canonical boards, one to a lane.
struct BoardLanes {
  void set(int lane, const Layout& layout, const Board& board, int moves_until_rise) {
    for (int k = 0; k < 4; ++k) {
      planes[0][k][lane] = static_cast<std::uint32_t>(board.planes[k]);
      planes[1][k][lane] = static_cast<std::uint32_t>(board.planes[k] >> 32);
    }
    bucket[lane] = layout.has_fill() ? layout.fill_bucket(board) : 0;
    phase[lane] = std::clamp(moves_until_rise, 1, kMovesPerRise) - 1;
  }

  std::uint32_t planes[2][4][kLanes];  // the left four columns, then the right three
  std::uint32_t bucket[kLanes];
  std::uint32_t phase[kLanes];
};

// By column and level.
using CellVectors = WordVector[kColumns][kRows];

HWY_INLINE void read_cells(const BoardLanes& boards, CellVectors& cells) {
  const Words d;
  for (int half = 0; half < 2; ++half) {
    for (int level = 0; level < kRows; ++level) {
      WordVector row = hn::Zero(d);  // a byte a column
      for (int k = 3; k >= 0; --k) {
        const WordVector plane = hn::ShiftRightSame(hn::LoadU(d, boards.planes[half][k]), level);
        row = row + row + (plane & hn::Set(d, 0x01010101));
      }
      for (int column = 4 * half; column < std::min(4 * half + 4, kColumns); ++column) {
        cells[column][level] = row & hn::Set(d, 0xff);
        row = hn::ShiftRight<8>(row);
      }
    }
  }
}

// Hidden from the compiler, which would multiply by a constant with a slower chain of shifts.
HWY_INLINE WordVector opaque(std::uint32_t constant) {
  asm("" : "+r"(constant));
  return hn::Set(Words(), constant);
}

template <int kFamily>
HWY_INLINE void family_keys(const CellVectors& cells, WordVector first_key, std::uint32_t* keys,
                            int stride) {
  constexpr int kWide = kTableFamilies[kFamily].wide;
  constexpr int kTall = kTableFamilies[kFamily].tall;
  constexpr int kLevels = kRows + 1 - kTall;
  const Words d;
  const WordVector ten = opaque(10);
  const WordVector strip_patterns = opaque(power_of_ten(kTall));
  for (int level = 0; level < kLevels; ++level) {
    WordVector strips[kColumns];  // each column's digits from this level up
    for (int column = 0; column < kColumns; ++column) {
      strips[column] = cells[column][level + kTall - 1];
      for (int up = kTall - 2; up >= 0; --up) {
        strips[column] = strips[column] * ten + cells[column][level + up];
      }
    }
    for (int left = 0; left + kWide <= kColumns; ++left) {
      WordVector pattern = strips[left + kWide - 1];
      for (int right = kWide - 2; right >= 0; --right) {
        pattern = pattern * strip_patterns + strips[left + right];
      }
      const int table = left * kLevels + (kLevels - 1 - level);
      hn::StoreU(pattern + first_key, d, keys + table * stride);
    }
  }
}

// Writes a vector of keys (the index in the table, plus 1) for each table, `stride` words apart.
HWY_INLINE void lane_keys(const Layout& layout, const BoardLanes& boards, std::uint32_t* keys,
                          int stride) {
  const Words d;
  CellVectors cells;
  read_cells(boards, cells);
  for (int table = 0; table < layout.table_count();) {
    const TableShape& shape = layout.tables()[table];
    WordVector copy = hn::LoadU(d, boards.bucket) * hn::Set(d, shape.phases);
    if (shape.phases != 1) copy = copy + hn::LoadU(d, boards.phase);
    const WordVector first_key = copy * hn::Set(d, shape.patterns) + hn::Set(d, 1);
    std::uint32_t* to = keys + table * stride;
    switch (shape.family) {
      case 0: family_keys<0>(cells, first_key, to, stride); break;
      case 1: family_keys<1>(cells, first_key, to, stride); break;
      case 2: family_keys<2>(cells, first_key, to, stride); break;
      case 3: family_keys<3>(cells, first_key, to, stride); break;
      case 4: family_keys<4>(cells, first_key, to, stride); break;
      default: family_keys<5>(cells, first_key, to, stride);
    }
    table += kTableFamilies[shape.family].tables();
  }
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
