// A position, or the moves of a game, on the command line.
#pragma once

#include <string>
#include <vector>

#include "search/policy.h"
#include "tools/cli/command.h"

namespace drop7 {

// --board, --next and --rise.
struct PositionOptions {
  std::string board;
  std::string next_disc;
  std::string moves_until_rise;

  std::vector<Option> add_to(Command& command);
  bool is_whole() const {
    return !board.empty() && !next_disc.empty() && !moves_until_rise.empty();
  }
  // Throws UserError.
  Position position() const;
};

// --columns, like 0,2,4-6.
Option add_columns_option(Command& command, ColumnSet& columns, const std::string& help);

// --columns, like 3324.
Option add_moves_option(Command& command, std::string& columns, const std::string& help);

// A move takes some 4 KB of a replay's page.
constexpr int kLongestReplay = 10'000;

}  // namespace drop7
