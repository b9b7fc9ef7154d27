#include "gates/game_gates.h"

#include <fmt/format.h>

#include <tuple>

#include "gates/plain/search.h"
#include "gates/samples.h"

namespace drop7 {
namespace {

constexpr std::size_t kPositions = 2000;

auto fields(const MoveResult& move) {
  return std::tie(move.points, move.cleared, move.revealed, move.waves, move.over);
}

}  // namespace

Gate board_text_gate(std::function<std::string(const Board&)> write,
                     std::function<Board(std::string_view)> read) {
  return {"game: board text round trip", [write = std::move(write), read = std::move(read)] {
            for (const Position& position : sample_positions(kPositions)) {
              std::string expected;
              for (int i = 0; i < kCells; ++i) {
                expected += "0123456789"[position.board.at(i % kColumns, kRows - 1 - i / kColumns)];
              }
              require_at(write(position.board) == expected, "the text is wrong", position);
              require_at(read(expected) == position.board, "the text is misread", position);
            }
            return fmt::format("{} boards", kPositions);
          }};
}

Gate simulator_gate(std::function<MoveResult(Position&, int, Mulberry32&)> play) {
  return {"game: simulator against the plain rules", [play = std::move(play)] {
            std::uint32_t moves = 0;
            for (const Position& position : sample_positions(kPositions)) {
              for (int column = 0; column < kColumns; ++column) {
                if (!position.board.is_open(column)) continue;
                Position fast = position;
                Position plain = position;
                Mulberry32 fast_reveals(mix(++moves));
                Mulberry32 plain_reveals = fast_reveals;
                const MoveResult got = play(fast, column, fast_reveals);
                const MoveResult expected =
                    plain_move(plain, column, [&] { return disc_from(plain_reveals.next()); });
                require_at(fast == plain && fields(got) == fields(expected),
                           fmt::format("column {} plays differently", column), position);
              }
            }
            return fmt::format("{} moves", moves);
          }};
}

Gates game_gates() {
  return {board_text_gate([](const Board& board) { return to_text(board); }, parse_board),
          simulator_gate([](Position& position, int column, Mulberry32& reveals) {
            return play_move(position, column, reveals);
          })};
}

}  // namespace drop7
