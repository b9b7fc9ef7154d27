// One game, and the moves from given positions.
#include <pybind11/stl.h>

#include "base/files/lock.h"
#include "drop7/cells.h"
#include "drop7/typed.h"
#include "play/moves.h"
#include "play/saved/game_file.h"
#include "python/bindings/arrays.h"
#include "python/bindings/gil.h"
#include "python/bindings/parts.h"
#include "search/one_ply.h"
#include "tools/cli/terminal.h"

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

  const Position& position() const { return standing.position(); }
  bool has_ended() const {
    return saved->origin.is_seen() ? position().is_finished() : !standing.can_move();
  }

  std::unique_ptr<SavedGame> saved;  // which `standing` points into
  AnyGame standing = saved->standing();
};

Array<std::uint8_t> cells_of(const Board& board) {
  Array<std::uint8_t> cells(kRows, kColumns);
  write_cells(board, cells.mutable_data());
  return cells;
}

// It may be the last of a game, or one in which a disc would pop.
std::string drawn(const Array<std::uint8_t>& board, std::uint8_t disc, std::uint8_t counter) {
  return drawn_position({read_cells(board.data()), disc, counter}, false);
}

Game game_from_position(std::uint32_t seed, const py::tuple& arrays) {
  // By way of its text, for the same checks as a typed one.
  const Position start = typed_position(to_text(read_positions(arrays).at(0)));
  if (start.is_finished()) throw UserError("the board is full");
  return Game({{.seed = seed, .start = start}, kScript});
}

Game game_from_round(const std::string& round) {
  return Game({{.round = load_round(round)}, kScript});
}

Game game_from_file(const std::string& file, const std::string& round) {
  return Game(read_game_on(file, round.empty() ? nullptr : load_round(round)));
}

void save_game(const Game& game, const std::string& file, const std::string& name, bool overwrite) {
  SavedGame saved = *game.saved;
  if (!name.empty()) saved.player.name = name;
  const OutputLock lock = lock_new_file(file, overwrite);
  write_saved_game(file, saved);
}

py::tuple afterstates(const py::tuple& arrays, int samples, std::uint32_t seed) {
  const std::vector<Position> positions = read_positions(arrays);
  const auto count = static_cast<py::ssize_t>(positions.size()) * kColumns * samples;
  PositionArrays after(count);
  Array<std::int64_t> points(count);
  Array<bool> over(count);
  {
    const WithoutGil released;
    std::size_t row = 0;
    for (const Position& position : positions) {
      const std::uint32_t reveals = sample_seed(position) + mix(seed);
      for (int i = 0; i < kColumns * samples; ++i, ++row) {
        Position next = position;
        const MoveResult result =
            can_play(position, i / samples)
                ? play_move(next, i / samples, BalancedReveals(reveals, i % samples))
                : MoveResult{.over = true};
        after.set(row, next);
        points[row] = result.points;
        over[row] = result.over;
      }
    }
  }
  return py::make_tuple(after.boards, after.moves_until_rise, points, over);
}

}  // namespace

void bind_game(py::module_& module) {
  py::class_<Game>(module, "Game")
      .def(py::init([](std::uint32_t seed) {
        return Game(SavedGame{{seed}, kScript});
      }))
      .def_static("from_position", game_from_position)
      .def_static("from_round", game_from_round)
      .def_static("from_file", game_from_file)
      .def_static("from_json", [](const std::string& json) { return Game(parse_saved_game(json)); })
      .def("copy", [](const Game& game) { return Game(*game.saved); })
      .def("json", [](const Game& game) { return to_json(saved_game_node(*game.saved)); })
      .def("save", save_game)
      .def("name", [](const Game& game) { return game.saved->origin.name(); })
      .def("seed", [](const Game& game) { return game.saved->origin.seed; })
      .def("columns", [](const Game& game) { return game.saved->digits(); })
      .def("score", [](const Game& game) { return game.standing.score(); })
      .def("moves", [](const Game& game) { return game.standing.moves(); })
      .def("ended", &Game::has_ended)
      .def("play", &Game::play)
      .def("board", [](const Game& game) { return cells_of(game.position().board); })
      .def("next_disc", [](const Game& game) { return game.position().next_disc; })
      .def("moves_until_rise", [](const Game& game) { return game.position().moves_until_rise; });
  module.def("drawn", drawn);
  module.def("typed_board", [](const std::string& text) { return cells_of(typed_board(text)); });
  module.def("afterstates", afterstates);
  module.def("check_positions", [](const py::tuple& arrays) { read_positions(arrays); });
}

}  // namespace drop7::python
