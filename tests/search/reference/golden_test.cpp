#include "tests/support/golden.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <ostream>

#include "drop7/seeded_game.h"
#include "search/policies.h"

namespace drop7::reference_golden_test {

TEST_CASE("every golden position has its fair leaf and its columns") {
  const LoadedLeaf fair = load_leaf({"fair"});
  for (auto row : testing::golden_rows("positions.csv")) {
    INFO(row["board"], " ", row["next"], " ", row["rise"]);
    const Position position = parse_position(row["board"], row["next"], row["rise"]);
    CHECK(fair.leaf->value_of(position) == std::stod(row["fair_leaf"]));
    for (const std::string shape : {"d1s7", "d2s5", "d3s7"}) {
      CHECK(make_policy({"fair-" + shape})->decide(position).column ==
            std::stoi(row["fair_" + shape]));
    }
  }
}

TEST_CASE("the shorter published games are played again move for move") {
  int played = 0;
  for (auto row : testing::golden_rows("published-games.csv")) {
    const bool quick =
        row["arm"] == "fair-d3s7" ? std::stoi(row["moves"]) <= 60 : row["seed"] == "0xa52f25db";
    if (!quick) continue;
    INFO(row["arm"], " ", row["seed"]);
    const auto policy = make_policy({row["arm"]});
    SeededGame game(parse_seed(row["seed"]));
    MoveResult total;
    while (!game.position().is_finished()) {
      const MoveResult move = game.play(policy->decide(game.position()).column);
      total = {total.points + move.points, total.cleared + move.cleared,
               total.revealed + move.revealed, std::max(total.waves, move.waves)};
    }
    CHECK(total.points == std::stoi(row["score"]));
    CHECK(game.moves() == std::stoi(row["moves"]));
    CHECK(total.cleared == std::stoi(row["cleared"]));
    CHECK(total.revealed == std::stoi(row["revealed"]));
    CHECK(total.waves == std::stoi(row["max_chain"]));
    ++played;
  }
  CHECK(played == 7);
}

}  // namespace drop7::reference_golden_test
