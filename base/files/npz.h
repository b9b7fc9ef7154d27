// NumPy's .npz: a zip file of named arrays. Rows wait on disk, so memory does not grow with them.
#pragma once

#include <list>
#include <string>
#include <vector>

#include "base/files/file.h"
#include "base/files/path.h"

namespace drop7 {

// Every failure is a UserError. Without commit() nothing is left behind.
class NpzFile {
 public:
  explicit NpzFile(const fs::path& path) : path_(path), file_(path) {}

  // Takes the array's bytes, row after row. `type` is NumPy's, like "<f4", and `row` the shape of
  // one.
  ByteSink& add_array(std::string name, std::string type, std::vector<int> row = {});
  // `comment` is the zip file's own, so it is not among the arrays.
  void commit(std::string_view comment);

 private:
  struct Array {
    Array(std::string its_name, std::string its_type, std::vector<int> its_row,
          const fs::path& beside)
        : name(std::move(its_name)),
          type(std::move(its_type)),
          row(std::move(its_row)),
          bytes(beside) {}
    std::string header() const;

    std::string name;
    std::string type;
    std::vector<int> row;
    AtomicFile bytes;
  };

  fs::path path_;
  AtomicFile file_;
  std::list<Array> arrays_;
};

}  // namespace drop7
