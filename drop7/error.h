#pragma once

#include <stdexcept>

namespace drop7 {

// A fault that the user can mend: bad input, a damaged file, a full disk. The message is one line
// that names the cause. The programs print it and exit 2.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace drop7
