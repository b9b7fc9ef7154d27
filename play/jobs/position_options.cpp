#include "play/jobs/position_options.h"

#include "base/text/text.h"
#include "drop7/error.h"
#include "drop7/typed.h"
#include "search/root.h"

namespace drop7 {

std::vector<Option> PositionOptions::add_to(Fields& fields) {
  return {fields
              .option("--board", board,
                      "49 cells from the top row, spaced as you like: 0 empty, 1-7 discs, 8 solid, "
                      "9 cracked")
              .value_name("DIGITS"),
          fields.option("--next", next_disc, "The disc to drop").value_name("1-7"),
          fields.option("--rise", moves_until_rise, "The moves until the rise").value_name("1-5")};
}

Position PositionOptions::position() const {
  return typed_position(board, next_disc, moves_until_rise);
}

Option add_columns_option(Fields& fields, ColumnSet& columns, const std::string& help) {
  const auto take = [&columns](const std::string& text) {
    columns = 0;
    for (const int column : typed_columns(text, true)) columns |= 1 << column;
  };
  const auto value = [&columns] {
    std::vector<std::string> list;
    for (int column = 0; column < kColumns; ++column) {
      if (contains(columns, column)) list.push_back(std::to_string(column));
    }
    return join(list, ",");
  };
  return fields.custom("--columns", help + ", like 0,2,4-6", take, value).value_name("LIST");
}

Option add_moves_option(Fields& fields, std::string& columns, const std::string& help) {
  const auto take = [&columns](const std::string& text) {
    const std::vector<int> typed = typed_columns(text, false);
    if (typed.size() > kLongestReplay)
      throw UserError("a replay holds at most " + counted(kLongestReplay, "move"));
    columns.assign(typed.begin(), typed.end());
  };
  const auto value = [&columns] {
    std::string digits = columns;
    for (char& digit : digits) digit += '0';
    return digits.empty() ? Node() : digits;
  };
  return fields.custom("--columns", help, take, value).value_name("DIGITS");
}

}  // namespace drop7
