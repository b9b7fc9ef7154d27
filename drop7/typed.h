// Positions and columns as people write them, or copy them from what we print. All throw UserError.
#pragma once

#include <string_view>
#include <vector>

#include "drop7/position.h"

namespace drop7 {

// The 49 cells from the top row, as digits or as `.`, `#` and `%`, with any punctuation between.
// A cell may be written like 3.0, but never as a negative number. A board on which a disc would pop
// is refused, since no game can show it.
Board typed_board(std::string_view text);

Position typed_position(std::string_view board, std::string_view next_disc,
                        std::string_view moves_until_rise);
// Like "BOARD 4 3" or "BOARD rise 3 next 4". A `#` after that begins a comment.
Position typed_position(std::string_view line);

// Like 3324, "3, 3, 2, 4" or [3 3 2 4]; and with `ranges`, like 0,2,4-6.
std::vector<int> typed_columns(std::string_view text, bool ranges);

}  // namespace drop7
