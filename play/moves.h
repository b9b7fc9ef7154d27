// Playing stored moves again.
#pragma once

#include "play/record.h"

namespace drop7 {

inline bool can_play(const Position& position, int column) {
  return column >= 0 && column < kColumns && !position.is_finished() &&
         position.board.is_open(column);
}

inline int random_open_column(const Board& board, Mulberry32& random) {
  while (true) {
    const auto column = static_cast<int>(below(kColumns, random.next()));
    if (board.is_open(column)) return column;
  }
}

// Calls visit(index, position before, result, position after) for each move of a seed's game, and
// returns the game as it then stands. Throws UserError if a move cannot be played.
template <class Visit>
SeededGame play_again(const SavedGame& saved, const Visit& visit) {
  SeededGame game(saved.seed());
  for (std::size_t move = 0; move < saved.columns.size(); ++move) {
    const Position before = game.position();
    if (!can_play(before, saved.column(move))) saved.standing();  // which throws, and says why
    const MoveResult result = game.play(saved.column(move));
    visit(move, before, result, game.position());
  }
  return game;
}

}  // namespace drop7
