#include "drop7/board.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <ostream>

#include "drop7/error.h"
#include "drop7/position.h"
#include "tests/support/golden.h"

namespace drop7::board_test {

TEST_CASE("the canonical board has the lesser text of a board and its mirror image") {
  for (auto row : testing::golden_rows("positions.csv")) {
    const Board board = parse_board(row["board"]);
    CHECK(to_text(board) == row["board"]);
    CHECK(to_text(canonical(board)) == std::min(to_text(board), to_text(mirrored(board))));
  }
}

TEST_CASE("impossible positions are refused") {
  const std::string empty(kCells, '0');
  CHECK_THROWS_AS(parse_board("123"), UserError);
  CHECK_THROWS_AS(parse_board(empty.substr(1) + "x"), UserError);
  CHECK_THROWS_AS(parse_board("3" + empty.substr(1)), UserError);
  CHECK_THROWS_AS(parse_position(empty, "8", "5"), UserError);
  CHECK_THROWS_AS(parse_position(empty, "1", "0"), UserError);
}

}  // namespace drop7::board_test
