// Positions to and from NumPy. The package has already checked types and shapes.
#pragma once

#include <pybind11/pybind11.h>

#include <concepts>
#include <cstdint>
#include <string>
#include <vector>

#include "drop7/position.h"

namespace drop7::python {

namespace py = pybind11;

// A NumPy array in C order, which is reached through the buffer protocol alone. pybind11's own
// reads NumPy's structs, and before 2.12 misreads those of NumPy 2.
class AnyArray {
 public:
  AnyArray() = default;
  const py::object& object() const { return array_; }

 protected:
  // Calls that function of NumPy's.
  AnyArray(const char* function, py::handle argument, const std::string& type);

  void* bytes_ = nullptr;
  py::ssize_t size_ = 0;

 private:
  py::object array_;
};

// Once it is made, its members need no GIL.
template <class Number>
class Array : public AnyArray {
 public:
  Array() = default;
  template <std::integral... Size>
  explicit Array(Size... sizes) : AnyArray("empty", py::make_tuple(sizes...), type()) {}
  explicit Array(py::handle values) : AnyArray("ascontiguousarray", values, type()) {}

  const Number* data() const { return static_cast<const Number*>(bytes_); }
  Number* mutable_data() { return static_cast<Number*>(bytes_); }
  const Number& operator[](std::size_t index) const { return data()[index]; }
  Number& operator[](std::size_t index) { return mutable_data()[index]; }
  py::ssize_t size() const { return size_; }

 private:
  static std::string type() {
    const char* kind = std::is_same_v<Number, bool>       ? "b"
                       : std::is_floating_point_v<Number> ? "f"
                       : std::is_signed_v<Number>         ? "i"
                                                          : "u";
    return kind + std::to_string(sizeof(Number));
  }
};

// What Python sees of some positions.
struct PositionArrays {
  explicit PositionArrays(py::ssize_t count);

  // Needs no GIL.
  void set(std::size_t index, const Position& position);

  Array<std::uint8_t> boards;
  Array<std::int64_t> next_discs;
  Array<std::int64_t> moves_until_rise;
};

// From the boards, the next discs and the rise counters. Throws UserError, naming the index of a
// position that cannot be. A counter of 0 is taken where a rise could have ended the game.
std::vector<Position> read_positions(const py::tuple& arrays);

}  // namespace drop7::python

template <class Number>
struct pybind11::detail::type_caster<drop7::python::Array<Number>> {
  PYBIND11_TYPE_CASTER(drop7::python::Array<Number>, const_name("numpy.ndarray"));

  bool load(handle given, bool /*convert*/) {
    value = drop7::python::Array<Number>(given);
    return true;
  }
  static handle cast(const drop7::python::Array<Number>& array, return_value_policy /*policy*/,
                     handle /*parent*/) {
    return array.object().inc_ref();
  }
};
