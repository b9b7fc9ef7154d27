#include "play/saved/followed.h"

#include <fmt/format.h>

#include "base/text/text.h"

namespace drop7 {

std::string digits_of(const SavedGame& game) {
  std::string digits;
  const auto add = [&](int digit) { digits += static_cast<char>('0' + digit); };
  for (AnyGame again(game.origin); again.moves() < game.moves();) {
    const int column = game.column(again.moves());
    add(column);
    Wave<CellSet> wave{};
    const MoveResult result =
        again.play(column, [&](const Board& board, const MoveResult& /*so_far*/) {
          for (CellSet revealed = wave.revealed; revealed != 0;) {
            const CellSet cell = take_first_cell(revealed);
            const CellSet below = (cell - 1) & column_cells(std::countr_zero(cell) / 8);
            add(board.content(cell >> std::popcount(wave.popped & below)));
          }
          wave = next_wave(board.planes);
        });
    if (!result.over) add(again.position().next_disc);
  }
  return digits;
}

Followed follow(const Position& start, std::string_view digits) {
  Followed followed{{{.start = start}, {"person", true}}};
  std::size_t taken = 0;
  const auto refuse = [&](const std::string& cause) {
    throw UserError(fmt::format("move {} cannot be played: {}", followed.ends.size() + 1, cause));
  };
  const auto take = [&](const char* what, char least, char most) {
    const char digit = digits[taken++];
    if (digit < least || digit > most)
      refuse(fmt::format("{} is {} to {}, not {}", what, least, most, in_quotes({&digit, 1})));
    return digit - '0';
  };
  Position position = start;
  followed.board = start.board;
  while (taken < digits.size()) {
    if (position.is_finished()) refuse("the game is over");
    const int column = take("a column", '0', '6');
    if (!position.board.is_open(column)) refuse(fmt::format("column {} is full", column));
    SeenMove seen;
    CellSet revealing = 0;
    const auto reveal = [&](Cover /*cover*/) {
      if (followed.cover != 0) return 1;
      const CellSet cover = take_first_cell(revealing);
      if (taken == digits.size()) {
        followed.cover = cover;
        return 1;  // the rest of the move is thrown away
      }
      const int number = take("a revealed number", '1', '7');
      seen.reveals += static_cast<char>('0' + number);
      for (CellSet& plane : followed.board.planes) plane &= ~cover;
      followed.board.fill(cover, number);
      return number;
    };
    play_move(position, column, reveal, [&](const Board& board, const MoveResult& /*so_far*/) {
      if (followed.cover != 0) return;
      followed.board = board;
      revealing = next_wave(board.planes).revealed;
    });
    if (followed.cover != 0 || (taken == digits.size() && !position.is_finished())) {
      followed.asks = followed.cover != 0 ? Followed::kReveal : Followed::kDisc;
      return followed;
    }
    if (!position.is_finished())
      position.next_disc = static_cast<std::uint8_t>(seen.next_disc = take("a disc", '1', '7'));
    followed.game.add(column);
    followed.game.origin.seen.push_back(seen);
    followed.ends.push_back(taken);
  }
  if (position.is_finished()) followed.asks = Followed::kNothing;
  return followed;
}

SavedGame as_seen(const SavedGame& game) {
  SavedGame seen = game;
  seen.origin = follow(AnyGame(game.origin).position(), digits_of(game)).game.origin;
  return seen;
}

}  // namespace drop7
