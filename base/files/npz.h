// NumPy's .npz: a zip file of named arrays. Rows wait on disk, so memory does not grow with them.
#pragma once

#include <array>
#include <deque>
#include <string>

#include "base/files/file.h"
#include "base/files/path.h"

namespace drop7 {

// Every failure is a UserError. Without commit() nothing is left behind.
class NpzFile {
 public:
  explicit NpzFile(const fs::path& path) : path_(path), file_(path) {}

  // Adds to the array of that name a number, or a std::array of them with that shape. Each row
  // gives every array one, in the same order.
  template <class Number>
  void put(const char* name, Number number) {
    put<Number, 1>(name, {number}, {});
  }
  template <class Number, std::size_t kCount>
  void put(const char* name, const std::array<Number, kCount>& numbers,
           std::initializer_list<int> shape) {
    constexpr char kKind = std::is_same_v<Number, bool>       ? 'b'
                           : std::is_floating_point_v<Number> ? 'f'
                           : std::is_signed_v<Number>         ? 'i'
                                                              : 'u';
    next_array(name, kKind, sizeof(Number), shape).write_bytes(std::as_bytes(std::span(numbers)));
  }
  // `comment` is the zip file's own, so it is not among the arrays.
  void commit(std::string_view comment);

 private:
  struct Array {
    explicit Array(const fs::path& beside) : bytes(beside) {}
    std::string header(std::uint64_t rows) const;

    std::string name;
    std::string type;   // NumPy's, like <f4
    std::string shape;  // of a row, like "7,7,"
    AtomicFile bytes;
  };

  ByteSink& next_array(const char* name, char kind, std::size_t size,
                       std::initializer_list<int> shape);

  fs::path path_;
  AtomicFile file_;
  std::deque<Array> arrays_;
  std::size_t next_ = 0;
  std::uint64_t rows_ = 0;
};

}  // namespace drop7
