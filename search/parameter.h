#pragma once

#include <string>

namespace drop7 {

// A number that a policy exposes, to be set or tuned by name.
struct Parameter {
  std::string name;  // lower case
  double least = -1e12;
  double most = 1e12;
  bool whole = false;
  std::string needs{};  // what else must be given for it to count, like "a blend"

  // Throws UserError if `value` is out of range.
  void require_within(double value) const;
  // Like "1 to 8, whole", or "0 to 1; needs a blend".
  std::string range_text() const;
};

}  // namespace drop7
