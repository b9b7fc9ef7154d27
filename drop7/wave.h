#pragma once

// The steps of one wave, for the whole board at once. `Cells` is CellSet, or a compiler vector of
// CellSets that takes several boards through the same steps.

#include <array>

#include "drop7/board.h"

namespace drop7 {

// A number from 0 to 7 for every cell, one bit of it in each set.
template <class Cells>
using CellNumbers = std::array<Cells, 3>;

// For each disc, the length of the unbroken run that it belongs to along its row.
template <class Cells>
[[gnu::always_inline]] constexpr CellNumbers<Cells> row_runs(const Cells& occupied) {
  // Count the discs to the left, doubling the reach each step; then hand the total at each run's
  // right end back along it.
  const Cells two = occupied & (occupied << 8);
  const Cells three = two & (occupied << 16);
  const Cells four = two & (two << 16);
  const Cells five = four & (occupied << 32);
  const Cells six = four & (two << 32);
  const Cells seven = four & (three << 32);
  const Cells ends = occupied & ~(occupied >> 8);
  CellNumbers<Cells> length = {ends & (occupied ^ two ^ three ^ four ^ five ^ six ^ seven),
                               ends & (two ^ four ^ six), ends & four};
  for (Cells& bit : length) {
    bit |= (bit & two) >> 8;
    bit |= (bit & three) >> 16;
    bit |= (bit & five) >> 32;
  }
  return length;
}

// For every cell, the height of its column.
template <class Cells>
[[gnu::always_inline]] constexpr CellNumbers<Cells> column_heights(const Cells& occupied) {
  const Cells landing = occupied + kFloorCells;  // bit h of a column's byte, for height h
  CellNumbers<Cells> height = {landing & (kFloorCells * 0xaa), landing & (kFloorCells * 0xcc),
                               landing & (kFloorCells * 0xf0)};
  for (Cells& bit : height) {
    const Cells any = (bit + kAllCells) & (kFloorCells << 7);
    bit = any - (any >> 7);
  }
  return height;
}

template <class Cells>
struct Wave {
  Cells popped;    // numbered discs whose number is the length of one of their runs
  Cells hit;       // cells beside at least one of those
  Cells revealed;  // covers that give way
};

// Among `covers`, the cracked ones are those in `odd`.
template <class Cells>
[[gnu::always_inline]] constexpr Wave<Cells> wave_of(const Cells& popped, const Cells& covers,
                                                     const Cells& odd) {
  const Cells vertical = (popped << 1) | (popped >> 1);
  const Cells horizontal = (popped << 8) | (popped >> 8);
  const Cells once = vertical | horizontal;
  const Cells twice =
      (vertical & horizontal) | ((popped << 1) & (popped >> 1)) | ((popped << 8) & (popped >> 8));
  return {popped, once, covers & (twice | (once & odd))};
}

template <class Cells>
[[gnu::always_inline]] constexpr Wave<Cells> next_wave(const std::array<Cells, 4>& planes) {
  const Cells occupied = planes[0] | planes[1] | planes[2] | planes[3];
  const CellNumbers<Cells> row = row_runs(occupied);
  const CellNumbers<Cells> column = column_heights(occupied);
  const Cells off_row = (planes[0] ^ row[0]) | (planes[1] ^ row[1]) | (planes[2] ^ row[2]);
  const Cells off_column =
      (planes[0] ^ column[0]) | (planes[1] ^ column[1]) | (planes[2] ^ column[2]);
  return wave_of<Cells>(occupied & ~planes[3] & ~(off_row & off_column), planes[3], planes[0]);
}

// One step of gravity: the lowest of `gaps` in each column closes, and all above it falls a level.
template <class Cells>
struct Fall {
  Cells still;  // the cells that do not move

  [[gnu::always_inline]] constexpr explicit Fall(const Cells& gaps)
      : still(((gaps | (kFloorCells << 7)) - kFloorCells) & ~gaps & kAllCells) {}

  [[gnu::always_inline]] constexpr void carry(Cells& cells) const {
    cells = (cells & still) | ((cells >> 1) & (still ^ kAllCells));
  }
};

// Moves every disc up one level and enters a solid row. The top row must be empty.
constexpr void rise(Board& board) {
  for (CellSet& plane : board.planes) plane <<= 1;
  board.planes[3] |= kFloorCells;
}

// Removes and returns the first of `cells` in text order: from the top row, left to right.
constexpr CellSet take_first_cell(CellSet& cells) {
  CellSet levels = cells | cells >> 32;
  levels |= levels >> 16;
  levels |= levels >> 8;
  const CellSet row = cells & (kFloorCells << (std::bit_width((levels & 0x7f) | 1) - 1));
  const CellSet cell = row & -row;
  cells ^= cell;
  return cell;
}

// The cell where a disc dropped in an open column lands.
constexpr CellSet landing_cell(const Board& board, int column) {
  return (board.occupied() + kFloorCells) & column_cells(column);
}

}  // namespace drop7
