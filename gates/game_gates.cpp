#include "gates/game_gates.h"

#include <tuple>

#include "gates/plain/search.h"

namespace drop7 {
namespace {

constexpr std::size_t kPositions = 2000;

auto outcome_of(const MoveResult& move) {
  return std::tie(move.points, move.cleared, move.revealed, move.waves, move.over);
}

}  // namespace

Gate board_text_gate(std::string (*write)(const Board&), Board (*read)(std::string_view)) {
  return position_gate("game: board text round trip", kPositions, [=](const Position& position) {
    std::string expected;
    for (int i = 0; i < kCells; ++i)
      expected += "0123456789"[position.board.at(i % kColumns, kRows - 1 - i / kColumns)];
    require_that(write(position.board) == expected, "the text is wrong");
    require_that(read(expected) == position.board, "the text is misread");
  });
}

Gate simulator_gate(MoveResult (*play)(Position&, int, Mulberry32&)) {
  const auto check = [play, moves = 0U](const Position& position) mutable {
    for (int column = 0; column < kColumns; ++column) {
      if (!position.board.is_open(column)) continue;
      Position fast = position;
      Position plain = position;
      Mulberry32 fast_reveals(mix(++moves));
      Mulberry32 plain_reveals = fast_reveals;
      const MoveResult got = play(fast, column, fast_reveals);
      const MoveResult expected =
          plain_move(plain, column, [&] { return disc_from(plain_reveals.next()); });
      require_that(fast == plain && outcome_of(got) == outcome_of(expected),
                   "column " + std::to_string(column) + " plays differently");
    }
  };
  return position_gate("game: simulator against the plain rules", kPositions, check);
}

Gates game_gates() {
  const auto play = [](Position& position, int column, Mulberry32& reveals) {
    return play_move(position, column, reveals);
  };
  return {board_text_gate(to_text, parse_board), simulator_gate(play)};
}

}  // namespace drop7
