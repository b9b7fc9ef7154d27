#include "tests/support/golden.h"

#include <doctest/doctest.h>

#include <ostream>

#include "search/policies.h"

namespace drop7 {

TEST_CASE("every golden position has its fair leaf and its columns") {
  const LoadedLeaf fair = load_leaf({"fair"});
  const auto d1s7 = make_policy({"fair-d1s7"});
  const auto d2s5 = make_policy({"fair-d2s5"});
  for (auto row : testing::golden_rows("positions.csv")) {
    INFO(row["board"], " ", row["next"], " ", row["rise"]);
    const Position position = parse_position(row["board"], row["next"], row["rise"]);
    CHECK(fair.leaf->value_of(position) == std::stod(row["fair_leaf"]));
    CHECK(d1s7->decide(position).column == std::stoi(row["fair_d1s7"]));
    CHECK(d2s5->decide(position).column == std::stoi(row["fair_d2s5"]));
  }
}

}  // namespace drop7
