#pragma once

// opening.json: the record that a screen's block was opened, after what checks, and whether it was
// fresh then.

#include <string>
#include <string_view>
#include <vector>

namespace drop7 {

struct Opening {
  std::string plan_sha256;
  std::string time;
  std::string lease;                     // its owner in the ledger
  std::vector<std::string> read_before;  // a line for each reason that the block is not fresh
  std::vector<std::string> gates;        // a line for each that passed

  bool fresh() const { return read_before.empty(); }
};

std::string opening_json(const Opening& opening);
// Throws UserError.
Opening parse_opening(std::string_view json);

}  // namespace drop7
