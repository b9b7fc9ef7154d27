// A board as 49 bytes, row by row from the top, as arrays hold it.
#pragma once

#include <cstdint>
#include <cstring>

#include "drop7/board.h"

namespace drop7 {

inline void write_cells(const Board& board, std::uint8_t* cells) {
  for (int level = kRows - 1; level >= 0; --level, cells += kColumns) {
    std::uint64_t row = 0;
    for (int k = 0; k < 4; ++k) row |= (board.planes[k] >> level & kFloorCells) << k;
    std::memcpy(cells, &row, kColumns);
  }
}

// Throws UserError, as parse_board does, for a board that cannot be.
Board read_cells(const std::uint8_t* cells);

}  // namespace drop7
