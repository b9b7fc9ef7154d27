// What steps under the Gymnasium environments.
#include <fmt/format.h>
#include <pybind11/stl.h>

#include <cstring>
#include <span>

#include "drop7/error.h"
#include "drop7/seeded_game.h"
#include "drop7/seeds.h"
#include "python/bindings/arrays.h"
#include "python/bindings/parts.h"

namespace drop7::python {
namespace {

// Many games that step together. Later games take the seeds of a block in order.
class Games {
 public:
  Games(std::size_t count, int move_cap, std::uint32_t block_start, std::uint64_t block_count)
      : slots_(count), move_cap_(move_cap), block_(make_seed_range(block_start, block_count)) {}

  void go_to_seed(std::uint64_t index) { next_seed_ = index; }

  // A seed below 0 stands for the block's next.
  void restart(const Array<bool>& chosen, const Array<std::int64_t>& seeds) {
    require_each(chosen.size());
    require_each(seeds.size());
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (chosen[i])
        slots_[i] = Slot(seeds[i] < 0 ? next_seed() : static_cast<std::uint32_t>(seeds[i]));
    }
  }

  // A game that ended at the last step ignores its column and starts again. A full column forfeits.
  py::tuple step(const Array<std::int64_t>& columns) {
    require_each(columns.size());
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (!slots_[i].ended && (columns[i] < 0 || columns[i] >= kColumns))
        throw UserError(fmt::format("a column is 0 to 6, not {}", columns[i]));
    }
    Array<double> reward(size());
    Array<bool> terminated(size());
    Array<bool> truncated(size());
    Array<bool> forfeited(size());
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      Slot& slot = slots_[i];
      MoveResult result;
      forfeited[i] =
          !slot.ended && !slot.game.position().board.is_open(static_cast<int>(columns[i]));
      if (slot.ended) {
        slot = Slot(next_seed());
      } else if (!forfeited[i]) {
        result = slot.game.play(static_cast<int>(columns[i]));
      }
      reward[i] = result.points;
      terminated[i] = result.over || forfeited[i];
      truncated[i] = !terminated[i] && slot.game.moves() >= move_cap_;
      slot.ended = terminated[i] || truncated[i];
    }
    return py::make_tuple(reward, terminated, truncated, forfeited);
  }

  py::tuple observe() const {
    PositionArrays positions(size());
    Array<std::int8_t> masks(size(), kColumns);
    std::int8_t* mask = masks.mutable_data();
    for (std::size_t i = 0; i < slots_.size(); ++i, mask += kColumns) {
      const Position& position = slots_[i].game.position();
      positions.set(i, position);
      const CellSet open = (~position.board.occupied() & kTopCells) >> (kRows - 1);
      std::memcpy(mask, &open, kColumns);
    }
    return py::make_tuple(positions.boards, positions.next_discs, positions.moves_until_rise,
                          masks);
  }

  Array<std::uint32_t> seeds() const {
    Array<std::uint32_t> all(size());
    for (std::size_t i = 0; i < slots_.size(); ++i) all[i] = slots_[i].seed;
    return all;
  }

  bool any_ended() const { return std::ranges::any_of(slots_, &Slot::ended); }

  // For a copy, or another process of the same installation.
  py::tuple state() const {
    const auto bytes = std::as_bytes(std::span(slots_));
    return py::make_tuple(move_cap_, block_.start, block_.count, next_seed_,
                          py::bytes(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
  }

  static Games from_state(const py::tuple& state) {
    const auto bytes = state[4].cast<std::string>();
    Games games(bytes.size() / sizeof(Slot), state[0].cast<int>(), state[1].cast<std::uint32_t>(),
                state[2].cast<std::uint64_t>());
    games.next_seed_ = state[3].cast<std::uint64_t>();
    std::memcpy(static_cast<void*>(games.slots_.data()), bytes.data(),
                games.slots_.size() * sizeof(Slot));
    return games;
  }

 private:
  struct Slot {
    explicit Slot(std::uint32_t its_seed = 0) : game(its_seed), seed(its_seed) {}

    SeededGame game;
    std::uint32_t seed;
    bool ended = false;
  };

  py::ssize_t size() const { return static_cast<py::ssize_t>(slots_.size()); }
  std::uint32_t next_seed() { return block_[next_seed_++ % block_.count]; }

  void require_each(py::ssize_t given) const {
    if (given != size())
      throw UserError(fmt::format("{} environments need as many entries, not {}", size(), given));
  }

  std::vector<Slot> slots_;
  int move_cap_;
  SeedRange block_;
  std::uint64_t next_seed_ = 0;
};

}  // namespace

void bind_environments(py::module_& module) {
  py::class_<Games>(module, "Games")
      .def(py::init<std::size_t, int, std::uint32_t, std::uint64_t>())
      .def("go_to_seed", &Games::go_to_seed)
      .def("restart", &Games::restart)
      .def("step", &Games::step)
      .def("observe", &Games::observe)
      .def("seeds", &Games::seeds)
      .def("any_ended", &Games::any_ended)
      .def(py::pickle([](const Games& games) { return games.state(); }, &Games::from_state));
}

}  // namespace drop7::python
