#include "drop7/board.h"

#include <fmt/format.h>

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
  Board board;
  for (int i = 0; i < kCells; ++i) board.fill(cell_in_text_order(i), text[i] - '0');
  const CellSet floating = board.occupied() & ~(board.occupied() << 1 | kFloorCells);
  if (floating != 0) {
    throw UserError(fmt::format("impossible board: a disc in column {} floats above an empty cell",
                                std::countr_zero(floating) / 8));
  }
  return board;
}

}  // namespace drop7
