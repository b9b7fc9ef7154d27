// One game, and the moves from given positions.
#include <fmt/format.h>
#include <pybind11/stl.h>

#include "analysis/pages/board.h"
#include "drop7/cells.h"
#include "drop7/error.h"
#include "drop7/typed.h"
#include "play/moves.h"
#include "python/bindings/arrays.h"
#include "python/bindings/gil.h"
#include "python/bindings/parts.h"
#include "search/one_ply.h"
#include "search/root.h"
#include "tools/cli/board_drawing.h"

namespace drop7::python {
namespace {

class Game {
 public:
  explicit Game(std::uint32_t seed) : game_(seed) {}

  int play(std::int64_t column) {
    if (position().is_finished()) throw UserError("the game is over");
    if (column < 0 || column >= kColumns)
      throw UserError(fmt::format("a column is 0 to 6, not {}", column));
    if (!can_play(position(), static_cast<int>(column)))
      throw UserError(fmt::format("column {} is full", column));
    return game_.play(static_cast<int>(column)).points;
  }

  const Position& position() const { return game_.position(); }

 private:
  SeededGame game_;
};

Array<std::uint8_t> board_of(const Game& game) {
  Array<std::uint8_t> board(kRows, kColumns);
  write_cells(game.position().board, board.mutable_data());
  return board;
}

Position lone_position(const Array<std::uint8_t>& board, int disc, int counter) {
  return {read_cells(board.data()), static_cast<std::uint8_t>(disc),
          static_cast<std::uint8_t>(counter)};
}

py::tuple afterstates(const Array<std::uint8_t>& boards, const Array<std::int64_t>& next_discs,
                      const Array<std::int64_t>& moves_until_rise, int samples,
                      std::uint32_t seed) {
  const std::vector<Position> positions = read_positions(boards, next_discs, moves_until_rise);
  const auto count = static_cast<py::ssize_t>(positions.size()) * kColumns * samples;
  PositionArrays after(count);
  Array<std::int64_t> points(count);
  Array<bool> over(count);
  {
    const WithoutGil released;
    std::size_t row = 0;
    for (const Position& position : positions) {
      const std::uint32_t reveals =
          static_cast<std::uint32_t>(PositionHash()(position)) + mix(seed);
      for (int i = 0; i < kColumns * samples; ++i, ++row) {
        Position next = position;
        const MoveResult result =
            can_play(position, i / samples)
                ? play_move(next, i / samples, BalancedReveals(reveals, i % samples))
                : MoveResult{.over = true};
        after.set(row, next);
        points.mutable_data()[row] = result.points;
        over.mutable_data()[row] = result.over;
      }
    }
  }
  return py::make_tuple(after.boards, after.moves_until_rise, points, over);
}

}  // namespace

void bind_game(py::module_& module) {
  py::class_<Game>(module, "Game")
      .def(py::init<std::uint32_t>())
      .def("play", &Game::play)
      .def("board", board_of)
      .def("next_disc", [](const Game& game) { return game.position().next_disc; })
      .def("moves_until_rise", [](const Game& game) { return game.position().moves_until_rise; })
      .def("over", [](const Game& game) { return game.position().is_finished(); })
      .def("html", [](const Game& game) {
        const int held_over = game.position().is_finished() ? kNoColumn : kColumns / 2;
        return (board_shapes() + large_board(game.position(), held_over)).markup();
      });
  module.def("drawn", [](const Array<std::uint8_t>& board, int disc, int counter) {
    return drawn_position(lone_position(board, disc, counter), false);
  });
  module.def("typed_board", [](const std::string& text) {
    Array<std::uint8_t> board(kRows, kColumns);
    write_cells(typed_board(text), board.mutable_data());
    return board;
  });
  module.def("afterstates", afterstates);
  module.def("check_positions",
             [](const Array<std::uint8_t>& boards, const Array<std::int64_t>& next_discs,
                const Array<std::int64_t>& moves_until_rise) {
               read_positions(boards, next_discs, moves_until_rise);
             });
}

}  // namespace drop7::python
