#pragma once

// How a value network gets its two accumulators. Each is for half of the board, seen
// from its wall: four columns, so the centre is in both. The right half reads mirrored features.
//
// A *line* is a column or a row of one half. The first part of a feature's row is added to its
// column's line, and the rest to its row's line. A feature without one goes to a *shared* line.
// Then, channel by channel:
//
//   unit    = clip(own·the line + near·each of three other lines + total·all lines / 4 + shared·…)
//   product = 2 × a unit in the family's first half × the matching unit in its second
//
// An accumulator holds each product's sum over its half's lines, halved, and then its maximum.

#include <array>
#include <cstdint>

#include "nnue/value/inputs.h"

namespace drop7 {

// A channel's mixing weights.
enum MixInput { kMixOwn, kMixNear, kMixTotal = kMixNear + 3, kMixShared, kMixInputs };
constexpr int kMixScale = 1 << 15;
constexpr int kMostMixWeight = kMixScale - 1;
constexpr int kMostUnit = 1023;

constexpr int kNoLine = -1;

// Lines are numbered through the left half, then the right; the shared line is last.
template <int PerHalf>
struct LineFamily {
  static constexpr int kPerHalf = PerHalf;
  static constexpr int kLines = 2 * PerHalf;
  static constexpr int kShared = kLines;

  int first_channel;  // in a feature's row, and in an accumulator
  int channels;
  int first_number;  // in LineNumbers

  constexpr int at(int line) const { return first_number + line * channels; }
  constexpr int end() const { return at(kShared + 1); }
};

struct ColumnLines : LineFamily<kColumns / 2 + 1> {
  // The next column outward, and the next two inward.
  static constexpr int near(int line, int which) {
    const int half = line / kPerHalf;
    const int column = line % kPerHalf + (which == 0 ? -1 : which);
    if (column < 0) return kNoLine;
    return column < kPerHalf ? half * kPerHalf + column
                             : (1 - half) * kPerHalf + kColumns - 1 - column;
  }
};

struct RowLines : LineFamily<kRows> {
  // The rows below and above, and the row's other half.
  static constexpr int near(int line, int which) {
    if (which == 2) return (line + kPerHalf) % kLines;
    const int level = line % kPerHalf + 2 * which - 1;
    return level < 0 || level >= kRows ? kNoLine : line + 2 * which - 1;
  }
};

// Each family has a multiple of this many channels.
constexpr int kChannelStep = 32;

// Rows get about a quarter of a network's width.
struct LineLayout {
  explicit constexpr LineLayout(int width) {
    const int for_rows = (width + 4 * kChannelStep - 1) / (4 * kChannelStep) * kChannelStep;
    columns = {{0, width - for_rows, 0}};
    rows = {{columns.channels, for_rows, columns.end()}};
  }
  constexpr int size() const { return rows.end(); }

  ColumnLines columns{};
  RowLines rows{};
};

// The two lines that a feature is added to.
struct LinePair {
  std::uint8_t column;
  std::uint8_t row;
};

// Where the feature in a slot goes. One of the whole board counts as in the left half. No member
// has a default: GCC 12 writes zeros for the defaulted elements at the end of a constant array.
struct alignas(8) SlotLines {
  bool in_left_half;
  bool in_right_half;
  LinePair as_it_is;  // for the left half
  LinePair mirrored;  // for the right
};

inline constexpr auto kSlotLines = [] {
  constexpr int kCentre = kColumns / 2;
  std::array<SlotLines, kSlots> table{};
  table.fill({true, false, {ColumnLines::kShared, RowLines::kShared}, {}});
  // A negative level is none.
  const auto lines_of = [](int half, int column, int level) {
    return LinePair{
        static_cast<std::uint8_t>(half * ColumnLines::kPerHalf + column),
        static_cast<std::uint8_t>(level < 0 ? RowLines::kShared : half * kRows + level)};
  };
  const auto place = [&](int column, int level) -> SlotLines {
    return {column <= kCentre, column >= kCentre, lines_of(0, column, level),
            lines_of(1, kColumns - 1 - column, level)};
  };
  for (int column = 0; column < kColumns; ++column) {
    for (const int first : {kColumnSlots, kDropSlots, kRisenSlots, kDropYieldSlots}) {
      table[first + column] = place(column, -1);
    }
    for (int first = kBasicSlots; first < kSlots; first += kInputSlots) {
      for (int level = 0; level <= kRows; ++level)
        table[first + 8 * column + level] = place(column, level < kRows ? level : -1);
    }
    for (int level = 0; level < kRows; ++level) {
      for (const int first :
           {kDiscSlots, kRunSlots, kGapsSlots, kSettingSlots, kStackSlots, kReachSlots}) {
        table[first + 8 * column + level] = place(column, level);
      }
      // Two discs side by side belong to the outer one's column, which is never the centre.
      if (column + 1 < kColumns) {
        table[kPairSlots + 8 * column + level] = place(column + (column < kCentre ? 0 : 1), level);
      }
    }
  }
  return table;
}();

}  // namespace drop7
