// A game as the digits that an onlooker would note: for each move its column, the number under each
// cover that gave way, and the next disc. They hold nothing that was not on the screen.
#pragma once

#include "play/saved/game_file.h"

namespace drop7 {

std::string digits_of(const SavedGame& game);

struct Followed {
  enum Asks : std::uint8_t { kColumn, kReveal, kDisc, kNothing };

  SavedGame game;                   // its whole moves
  std::vector<std::size_t> ends{};  // of each one's digits
  Asks asks = kColumn;              // what the next digit would be
  Board board{};                    // as far as the digits go
  CellSet cover = 0;                // whose number is asked for
};

// Throws UserError, naming the move, at a digit that cannot stand there.
Followed follow(const Position& start, std::string_view digits);

// The same game, with only the chance that its moves met.
SavedGame as_seen(const SavedGame& game);

}  // namespace drop7
