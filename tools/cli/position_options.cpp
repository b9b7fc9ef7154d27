#include "tools/cli/position_options.h"

#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {
namespace {

ColumnSet parse_columns(const std::string& text) {
  ColumnSet columns = 0;
  bool understood = true;
  for (const std::string& piece : split(text, ", ")) {
    const std::size_t dash = piece.find('-');
    const std::uint64_t first = parse_unsigned(piece.substr(0, dash)).value_or(kColumns);
    const std::uint64_t last = parse_unsigned(piece.substr(dash + 1)).value_or(kColumns);
    understood = understood && first <= last && last < kColumns;
    if (understood) columns |= (2 << last) - (1 << first);
  }
  if (!understood || columns == 0) {
    throw UserError(in_quotes(text) + " is not a list of columns from 0 to 6, like 0,2,4-6");
  }
  return columns;
}

GameMoves parse_moves(const std::string& typed) {
  GameMoves given;
  for (const char c : join(split(typed, " ,"), "")) {
    if (c < '0' || c >= '0' + kColumns)
      throw UserError(in_quotes(typed) + " must be digits from 0 to 6");
    given.add(c - '0');
  }
  if (given.columns.size() > kLongestReplay)
    throw UserError("a replay holds at most " + with_commas(kLongestReplay) + " moves");
  return given;
}

}  // namespace

std::vector<Option> PositionOptions::add_to(Command& command) {
  return {command
              .option("--board", board,
                      "49 digits, row by row from the top: 0 empty, 1-7 discs, 8 solid, 9 cracked")
              .value_name("DIGITS"),
          command.option("--next", next_disc, "The disc to drop").value_name("1-7"),
          command.option("--rise", moves_until_rise, "The moves until the rise").value_name("1-5")};
}

Position PositionOptions::position() const {
  return parse_position(trim(board), next_disc, moves_until_rise);
}

Option add_columns_option(Command& command, ColumnSet& columns, const std::string& help) {
  return command
      .custom("--columns", help + ", like 0,2,4-6",
              [&columns](const std::string& text) { columns = parse_columns(text); })
      .value_name("LIST");
}

Option add_moves_option(Command& command, GameMoves& given, const std::string& help) {
  return command
      .custom("--columns", help, [&given](const std::string& typed) { given = parse_moves(typed); })
      .value_name("DIGITS");
}

}  // namespace drop7
