// Boards as inline SVG.
#pragma once

#include "base/pages/page.h"
#include "search/policy.h"

namespace drop7 {

// What the drawings refer to. A page has it once.
Html board_shapes();

// The cells of `lit` are ringed.
Html small_board(const Board& board, CellSet lit);

// With the next disc held over `chosen` and an arrow over `better`, unless they are kNoColumn.
Html large_board(const Position& position, int chosen, int better = kNoColumn);

}  // namespace drop7
