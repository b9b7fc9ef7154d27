#pragma once

#include "drop7/strata.h"
#include "search/policy.h"

namespace drop7 {

using ColumnValues = std::array<std::optional<double>, kColumns>;

constexpr bool contains(ColumnSet columns, int column) { return ((columns >> column) & 1) != 0; }

constexpr ColumnSet open_columns(const Board& board) {
  // The product gathers the top cell of every column in the last byte.
  const CellSet open = (~board.occupied() & kTopCells) >> (kRows - 1);
  return static_cast<ColumnSet>((open * 0x0102040810204080) >> 56);
}

// The start and the end of a decision: a policy thinks about the canonical position, and its answer
// is mirrored back.
class Root {
 public:
  Root(const Position& position, ColumnSet allowed)
      : mirrored_(!is_canonical(position.board)),
        position_(mirrored_ ? mirrored(position) : position) {
    if (position.is_finished()) return;
    const ColumnSet playable = allowed & open_columns(position.board);
    for (int column = 0; column < kColumns; ++column) {
      if (contains(playable, column)) columns_ |= 1 << turned(column);
    }
  }

  // Both are canonical. A finished game has no columns.
  const Position& position() const { return position_; }
  ColumnSet columns() const { return columns_; }

  // From the values of the canonical columns: the greatest, the first in kColumnOrder of any equal.
  Decision choose(const ColumnValues& values) const {
    Decision decision;
    std::optional<double> best;
    for (const int column : kColumnOrder) {
      decision.values[turned(column)] = values[column];
      if (values[column] > best) {
        best = values[column];
        decision.column = turned(column);
      }
    }
    return decision;
  }

  // A column of the position as given from a canonical one, or the other way.
  int turned(int column) const { return mirrored_ ? kColumns - 1 - column : column; }

 private:
  bool mirrored_;
  Position position_;
  ColumnSet columns_ = 0;
};

}  // namespace drop7
