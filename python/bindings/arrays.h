// Positions to and from NumPy. The package has already checked types and shapes.
#pragma once

#include <pybind11/numpy.h>

#include <cstdint>
#include <vector>

#include "drop7/position.h"

namespace drop7::python {

namespace py = pybind11;

template <class Number>
using Array = py::array_t<Number, py::array::c_style | py::array::forcecast>;

// What Python sees of some positions.
struct PositionArrays {
  explicit PositionArrays(py::ssize_t count);

  // Needs no GIL.
  void set(std::size_t index, const Position& position);

  Array<std::uint8_t> boards;
  Array<std::int64_t> next_discs;
  Array<std::int64_t> moves_until_rise;
};

// Throws UserError, naming the index of a position that cannot be. A counter of 0 is taken where a
// rise could have ended the game.
std::vector<Position> read_positions(const Array<std::uint8_t>& boards,
                                     const Array<std::int64_t>& next_discs,
                                     const Array<std::int64_t>& moves_until_rise);

}  // namespace drop7::python
