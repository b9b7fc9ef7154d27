#include "tools/cli/input.h"

#include <cstdio>

#include "base/files/file.h"

namespace drop7 {

std::optional<std::string> read_input_line(std::size_t longest) {
  std::string line;
  int c = 0;
  while ((c = std::getchar()) != EOF && c != '\n') {
    if (line.size() < longest) line += static_cast<char>(c);
  }
  if (std::ferror(stdin) != 0) throw_file_error("read", "standard input");
  if (c == EOF && line.empty()) return std::nullopt;
  return line;
}

}  // namespace drop7
