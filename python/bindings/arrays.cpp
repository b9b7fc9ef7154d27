#include "python/bindings/arrays.h"

#include <fmt/format.h>

#include "drop7/cells.h"
#include "drop7/error.h"
#include "python/bindings/gil.h"

namespace drop7::python {
namespace {

Position position_of(const std::uint8_t* cells, std::int64_t disc, std::int64_t counter) {
  const Board board = read_cells(cells);
  if (disc < 1 || disc > kDiscs)
    throw UserError(fmt::format("the next disc must be 1 to 7, not {}", disc));
  const int least = (board.occupied() & kTopCells) != 0 ? 0 : 1;
  if (counter < least || counter > kMovesPerRise)
    throw UserError(fmt::format("the moves until the rise must be 1 to 5, not {}", counter));
  return {board, static_cast<std::uint8_t>(disc), static_cast<std::uint8_t>(counter)};
}

}  // namespace

AnyArray::AnyArray(const char* function, py::handle argument, const std::string& type) {
  const py::handle numpy = PyImport_AddModule("numpy");  // which the package has imported
  array_ = call_python(numpy.attr(function), py::make_tuple(argument, type));
  Py_buffer view;
  if (PyObject_GetBuffer(array_.ptr(), &view, PyBUF_C_CONTIGUOUS) != 0)
    throw py::error_already_set();
  bytes_ = view.buf;
  size_ = view.len / view.itemsize;
  PyBuffer_Release(&view);
}

PositionArrays::PositionArrays(py::ssize_t count)
    : boards(count, kRows, kColumns), next_discs(count), moves_until_rise(count) {}

void PositionArrays::set(std::size_t index, const Position& position) {
  write_cells(position.board, boards.mutable_data() + index * kCells);
  next_discs[index] = position.next_disc;
  moves_until_rise[index] = position.moves_until_rise;
}

std::vector<Position> read_positions(const py::tuple& arrays) {
  const Array<std::uint8_t> boards{py::object(arrays[0])};
  const Array<std::int64_t> next_discs{py::object(arrays[1])};
  const Array<std::int64_t> moves_until_rise{py::object(arrays[2])};
  const py::ssize_t count = boards.size() / kCells;
  if (next_discs.size() != count || moves_until_rise.size() != count)
    throw UserError("every board needs a next disc and a rise counter");
  const WithoutGil released;
  std::vector<Position> positions;
  positions.reserve(count);
  try {
    for (py::ssize_t i = 0; i < count; ++i)
      positions.push_back(
          position_of(boards.data() + i * kCells, next_discs[i], moves_until_rise[i]));
  } catch (const UserError& error) {
    if (count == 1) throw;
    throw UserError(fmt::format("position {}: {}", positions.size(), error.what()));
  }
  return positions;
}

}  // namespace drop7::python
