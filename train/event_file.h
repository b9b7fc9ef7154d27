// The log's figures again, in the form that TensorBoard follows. A step is a move.
#pragma once

#include "base/files/file.h"
#include "base/files/path.h"
#include "base/text/document.h"

namespace drop7 {

// A new one for each piece of a run, in the folder's tensorboard/.
class EventFile {
 public:
  explicit EventFile(const fs::path& folder);

  // Has TensorBoard drop what an earlier piece wrote past its last checkpoint.
  void start(std::uint64_t moves);
  // Each number in the table becomes the scalar GROUP/KEY.
  void add(std::string_view group, std::uint64_t moves, const Node& figures);

 private:
  void write(std::uint64_t step, const std::string& field);

  AppendFile file_;
};

}  // namespace drop7
