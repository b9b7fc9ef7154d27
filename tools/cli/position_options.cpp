#include "tools/cli/position_options.h"

#include "base/text/text.h"
#include "drop7/error.h"
#include "drop7/typed.h"

namespace drop7 {

std::vector<Option> PositionOptions::add_to(Command& command) {
  return {command
              .option("--board", board,
                      "49 cells from the top row, spaced as you like: 0 empty, 1-7 discs, 8 solid, "
                      "9 cracked")
              .value_name("DIGITS"),
          command.option("--next", next_disc, "The disc to drop").value_name("1-7"),
          command.option("--rise", moves_until_rise, "The moves until the rise").value_name("1-5")};
}

Position PositionOptions::position() const {
  return typed_position(board, next_disc, moves_until_rise);
}

Option add_columns_option(Command& command, ColumnSet& columns, const std::string& help) {
  return command
      .custom("--columns", help + ", like 0,2,4-6",
              [&columns](const std::string& text) {
                columns = 0;
                for (const int column : typed_columns(text, true)) columns |= 1 << column;
              })
      .value_name("LIST");
}

Option add_moves_option(Command& command, std::string& columns, const std::string& help) {
  const auto take = [&columns](const std::string& text) {
    const std::vector<int> typed = typed_columns(text, false);
    if (typed.size() > kLongestReplay)
      throw UserError("a replay holds at most " + counted(kLongestReplay, "move"));
    columns.assign(typed.begin(), typed.end());
  };
  return command.custom("--columns", help, take).value_name("DIGITS");
}

}  // namespace drop7
