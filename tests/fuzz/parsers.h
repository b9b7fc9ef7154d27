#pragma once

// Every parser, behind one signature. Whatever the input, each must return or throw UserError.

#include <string>
#include <string_view>
#include <vector>

namespace drop7::testing {

struct Parser {
  std::string name;
  // Also uses what was parsed, since a file that loads must be safe to play with.
  void (*parse)(std::string_view input);
  std::string sample;
  bool takes_sample = true;  // false where no whole file is small enough
};

const std::vector<Parser>& parsers();

}  // namespace drop7::testing
