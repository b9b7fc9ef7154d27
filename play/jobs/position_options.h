// A position, or the moves of a game, as fields.
#pragma once

#include <string>
#include <vector>

#include "base/text/fields.h"
#include "search/policy.h"

namespace drop7 {

// --board, --next and --rise.
struct PositionOptions {
  std::string board;
  std::string next_disc;
  std::string moves_until_rise;

  std::vector<Option> add_to(Fields& fields);
  bool is_whole() const {
    return !board.empty() && !next_disc.empty() && !moves_until_rise.empty();
  }
  // Throws UserError.
  Position position() const;
};

// --columns, like 0,2,4-6.
Option add_columns_option(Fields& fields, ColumnSet& columns, const std::string& help);

// --columns, like 3324.
Option add_moves_option(Fields& fields, std::string& columns, const std::string& help);

// A move takes some 4 KB of a replay's page.
constexpr int kLongestReplay = 10'000;

}  // namespace drop7
