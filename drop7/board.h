#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace drop7 {

constexpr int kColumns = 7;
constexpr int kRows = 7;
constexpr int kCells = kColumns * kRows;
constexpr int kDiscs = 7;  // numbered discs run from 1 to this

constexpr int kEmpty = 0;
constexpr int kSolid = 8;
constexpr int kCracked = 9;

// A set of cells. Byte c is column c, and its bit l is the cell at level l: 0 on the floor, 6 in
// the top row. Bit 7 of every byte, and the last byte, stay clear.
using CellSet = std::uint64_t;

constexpr CellSet kFloorCells = 0x0001010101010101;
constexpr CellSet kTopCells = kFloorCells << 6;
constexpr CellSet kAllCells = kFloorCells * 0x7f;

constexpr CellSet cell_at(int column, int level) { return CellSet{1} << (8 * column + level); }
constexpr CellSet column_cells(int column) { return CellSet{0x7f} << (8 * column); }
constexpr CellSet mirrored(CellSet cells) { return __builtin_bswap64(cells) >> 8; }

// Seven columns by seven rows. Plane k holds bit k of every cell's content.
struct Board {
  std::array<CellSet, 4> planes{};

  constexpr CellSet occupied() const { return planes[0] | planes[1] | planes[2] | planes[3]; }
  constexpr CellSet covers() const { return planes[3]; }
  constexpr CellSet solid() const { return planes[3] & ~planes[0]; }
  constexpr CellSet cracked() const { return planes[3] & planes[0]; }
  constexpr CellSet numbered() const { return occupied() & ~planes[3]; }

  constexpr int disc_count() const { return std::popcount(occupied()); }
  constexpr int height(int column) const {
    return std::popcount(occupied() & column_cells(column));
  }
  constexpr bool is_open(int column) const {
    return (occupied() & cell_at(column, kRows - 1)) == 0;
  }
  constexpr bool is_full() const { return occupied() == kAllCells; }

  // The content (kEmpty, 1 to 7, kSolid or kCracked) of the one cell in `cell`.
  constexpr int content(CellSet cell) const {
    int value = 0;
    for (int k = 0; k < 4; ++k) value |= static_cast<int>((planes[k] & cell) != 0) << k;
    return value;
  }
  constexpr int at(int column, int level) const { return content(cell_at(column, level)); }

  // Puts `value` in each of `cells`, which must be empty.
  constexpr void fill(CellSet cells, int value) {
    for (int k = 0; k < 4; ++k) planes[k] |= cells & -static_cast<CellSet>((value >> k) & 1);
  }

  friend constexpr bool operator==(const Board& a, const Board& b) {
    return ((a.planes[0] ^ b.planes[0]) | (a.planes[1] ^ b.planes[1]) |
            (a.planes[2] ^ b.planes[2]) | (a.planes[3] ^ b.planes[3])) == 0;
  }
};
static_assert(sizeof(Board) == 32);

constexpr Board mirrored(const Board& board) {
  return {{mirrored(board.planes[0]), mirrored(board.planes[1]), mirrored(board.planes[2]),
           mirrored(board.planes[3])}};
}

// Whether the board's text is not greater than that of its mirror image.
constexpr bool is_canonical(const Board& board) {
  const Board mirror = mirrored(board);
  CellSet differing = 0;
  for (int k = 0; k < 4; ++k) differing |= board.planes[k] ^ mirror.planes[k];
  // The first cell in text order that differs lies in the left three columns.
  const auto levels = static_cast<unsigned>(differing | differing >> 8 | differing >> 16) & 0x7fU;
  const CellSet row = differing & (kFloorCells << (std::bit_width(levels | 1U) - 1));
  const CellSet first = row & -row;
  return board.content(first) <= mirror.content(first);
}

constexpr Board canonical(const Board& board) {
  return is_canonical(board) ? board : mirrored(board);
}

// 49 digits, row by row from the top.
std::string to_text(const Board& board);

// Throws UserError unless `text` is 49 digits in which every disc rests on the floor or on another.
Board parse_board(std::string_view text);

}  // namespace drop7
