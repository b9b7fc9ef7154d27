#include "play/moves.h"

#include <fmt/format.h>

#include "drop7/error.h"

namespace drop7 {

void throw_unplayable(const GameMoves& moves, std::size_t move) {
  throw UserError(fmt::format("move {} cannot be played: column {} is full, or the game is over",
                              move + 1, moves.column(move)));
}

}  // namespace drop7
