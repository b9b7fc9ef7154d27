#include "drop7/board.h"

#include <fmt/format.h>

#include <algorithm>

#include "drop7/cells.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

constexpr CellSet cell_in_text_order(int index) {
  return cell_at(index % kColumns, kRows - 1 - index / kColumns);
}

}  // namespace

std::string to_text(const Board& board) {
  std::string text(kCells, '0');
  for (int i = 0; i < kCells; ++i) {
    text[i] = static_cast<char>('0' + board.content(cell_in_text_order(i)));
  }
  return text;
}

Board parse_board(std::string_view text) {
  if (const auto bad = text.find_first_not_of("0123456789"); bad != std::string_view::npos) {
    throw UserError(fmt::format("a board is 49 digits, but character {} is not a digit", bad + 1));
  }
  if (text.size() != kCells) {
    throw UserError(fmt::format("a board is 49 digits, but this one has {}", text.size()));
  }
  std::array<std::uint8_t, kCells> cells{};
  for (int i = 0; i < kCells; ++i) cells[i] = static_cast<std::uint8_t>(text[i] - '0');
  return read_cells(cells.data());
}

Board read_cells(const std::uint8_t* cells) {
  std::uint8_t greatest = 0;
  for (int i = 0; i < kCells; ++i) greatest = std::max(greatest, cells[i]);
  if (greatest > kCracked) throw UserError(fmt::format("a cell must be 0 to 9, not {}", greatest));
  Board board;
  for (int level = 0; level < kRows; ++level) {
    // Eight bytes load faster than seven. The spare one comes first, except in the top row.
    std::uint64_t row = 0;
    const int before = level == kRows - 1 ? 0 : 1;
    std::memcpy(&row, cells + (kRows - 1 - level) * kColumns - before, sizeof row);
    row >>= 8 * before;
    for (int k = 0; k < 4; ++k) board.planes[k] |= (row >> k & kFloorCells) << level;
  }
  const CellSet floating = board.occupied() & ~(board.occupied() << 1 | kFloorCells);
  if (floating != 0) {
    throw UserError(fmt::format("impossible board: a disc in column {} floats above an empty cell",
                                std::countr_zero(floating) / 8));
  }
  return board;
}

}  // namespace drop7
