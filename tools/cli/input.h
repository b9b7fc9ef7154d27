#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace drop7 {

// The next line of standard input, without its newline and without whatever lies past `longest`
// bytes. Nothing at the end. Throws UserError if reading fails.
std::optional<std::string> read_input_line(std::size_t longest);

}  // namespace drop7
