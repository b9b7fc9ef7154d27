// One game, and the moves from given positions.
#include <fmt/format.h>
#include <pybind11/stl.h>

#include "base/files/lock.h"
#include "drop7/cells.h"
#include "drop7/error.h"
#include "drop7/typed.h"
#include "play/moves.h"
#include "play/saved/game_file.h"
#include "python/bindings/arrays.h"
#include "python/bindings/gil.h"
#include "python/bindings/parts.h"
#include "search/one_ply.h"
#include "search/root.h"
#include "tools/cli/board_drawing.h"

namespace drop7::python {
namespace {

const PlayedBy kScript{"python"};

struct Game {
  explicit Game(SavedGame game) : saved(std::make_unique<SavedGame>(std::move(game))) {}

  int play(int column) {
    const int points = standing.play(column).points;
    saved->add(column);
    // Whoever played before, it is no longer their game alone.
    if (saved->player.name != kScript.name) saved->player = kScript;
    return points;
  }

  std::unique_ptr<SavedGame> saved;  // which `standing` points into
  AnyGame standing = saved->standing();
};

Array<std::uint8_t> board_of(const Game& game) {
  Array<std::uint8_t> board(kRows, kColumns);
  write_cells(game.standing.position().board, board.mutable_data());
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
      .def(py::init([](std::uint32_t seed) {
        return Game({{seed}, kScript});
      }))
      .def_static("from_position",
                  [](std::uint32_t seed, const Array<std::uint8_t>& board,
                     const Array<std::int64_t>& disc, const Array<std::int64_t>& counter) {
                    // By way of its text, for the same checks as a typed one.
                    const Position start =
                        typed_position(to_text(read_positions(board, disc, counter).at(0)));
                    if (start.is_finished()) throw UserError("the board is full");
                    return Game({{.seed = seed, .start = start}, kScript});
                  })
      .def_static("from_round",
                  [](const std::string& round) {
                    return Game({{.round = load_round(round)}, kScript});
                  })
      .def_static("from_file",
                  [](const std::string& file, const std::string& round) {
                    return Game(read_game_on(file, round.empty() ? nullptr : load_round(round)));
                  })
      .def_static("from_json", [](const std::string& json) { return Game(parse_saved_game(json)); })
      .def("copy", [](const Game& game) { return Game(*game.saved); })
      .def("json", [](const Game& game) { return to_json(saved_game_node(*game.saved)); })
      .def("save",
           [](const Game& game, const std::string& file, const std::string& name, bool overwrite) {
             SavedGame saved = *game.saved;
             if (!name.empty()) saved.player.name = name;
             const OutputLock lock = lock_new_file(file, overwrite);
             write_saved_game(file, saved);
           })
      .def("name", [](const Game& game) { return game.saved->origin.name(); })
      .def("seed", [](const Game& game) { return game.saved->origin.seed; })
      .def("columns", [](const Game& game) { return game.saved->digits(); })
      .def("score", [](const Game& game) { return game.standing.score(); })
      .def("moves", [](const Game& game) { return game.standing.moves(); })
      .def("ended",
           [](const Game& game) {
             return game.saved->origin.is_seen() ? game.standing.position().is_finished()
                                                 : !game.standing.can_move();
           })
      .def("play", &Game::play)
      .def("board", board_of)
      .def("next_disc", [](const Game& game) { return game.standing.position().next_disc; })
      .def("moves_until_rise",
           [](const Game& game) { return game.standing.position().moves_until_rise; });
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
