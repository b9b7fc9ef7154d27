#include "drop7/move.h"

#include <doctest/doctest.h>

#include <ostream>
#include <string>

#include "tests/support/golden.h"

namespace drop7::move_test {

TEST_CASE("every golden move gives its board, points and counts") {
  for (auto row : testing::golden_rows("moves.csv")) {
    INFO(row["case"]);
    Position position = parse_position(row["board"], row["disc"], row["rise"]);
    std::size_t drawn = 0;
    const MoveResult move = play_move(position, std::stoi(row["column"]),
                                      [&](Cover) { return row["reveals"].at(drawn++) - '0'; });
    CHECK(to_text(position.board) == row["board_after"]);
    CHECK(position.moves_until_rise == std::stoi(row["rise_after"]));
    CHECK(move.points == std::stoi(row["points"]));
    CHECK(move.over == (row["over"] == "1"));
    CHECK(move.cleared == std::stoi(row["cleared"]));
    CHECK(move.revealed == std::stoi(row["revealed"]));
    CHECK(move.waves == std::stoi(row["waves"]));
  }
}

}  // namespace drop7::move_test
