#include "tools/cli/board_drawing.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "base/text/text.h"

namespace drop7 {
namespace {

std::string drawn_cell(int content, bool may_colour) {
  static const bool coloured = ::isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  constexpr std::array kColours = {240, 34, 178, 208, 196, 165, 38, 69, 246, 246};
  const char symbol = ".1234567#%"[content];
  return may_colour && coloured
             ? fmt::format("\x1b[1;38;5;{}m{}\x1b[0m", kColours.at(content), symbol)
             : std::string(1, symbol);
}

}  // namespace

std::string drawn_position(const Position& position, bool may_colour) {
  std::string text;
  for (int level = kRows - 1; level >= 0; --level) {
    text += "|";
    for (int column = 0; column < kColumns; ++column)
      text += " " + drawn_cell(position.board.at(column, level), may_colour);
    text += " |";
    if (!position.is_finished()) {
      if (level == kRows - 1) text += "  next disc " + drawn_cell(position.next_disc, may_colour);
      if (level == kRows - 2) text += fmt::format("  rise in {}", position.moves_until_rise);
    }
    text += "\n";
  }
  return text + "+---------------+\n  0 1 2 3 4 5 6\n";
}

std::string drawn_decision(const Decision& decision) {
  std::vector<std::vector<std::string>> rows = {{"column", "value", ""}};
  for (int column = 0; column < kColumns; ++column) {
    const auto& value = decision.values[column];
    rows.push_back({std::to_string(column), value ? with_commas(*value) : "-",
                    column == decision.column ? "<- its choice" : ""});
  }
  return text_table(rows, "rrl") +
         "Only the differences between one policy's values mean anything; none is the score to "
         "expect.\n";
}

}  // namespace drop7
