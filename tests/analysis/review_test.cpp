#include "analysis/review.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "report/review.h"
#include "search/policies.h"
#include "tests/support/temp_folder.h"

namespace drop7 {
namespace {

TEST_CASE("a review finds a planted blunder, and charges a strong player little") {
  const auto judge = load_leaf({"value"});
  const auto policy = make_policy({"value-direct"});
  const auto worst_at_ninth = [&](int number, const Position& position) -> std::optional<int> {
    if (number != 8) return std::nullopt;
    const auto values = policy->decide(position).values;
    return static_cast<int>(std::ranges::min_element(values) - values.begin());
  };
  const GameRecord game =
      play_game(
          *policy, 0x01610000,
          {.move_cap = 20, .judge = judge.leaf.get(), .impose = worst_at_ninth, .keep_moves = true})
          .value_or(GameRecord{});
  const Review review = review_of({unreviewed(game.played)}, judge, {.worst = 2, .threads = 2});
  REQUIRE_FALSE(review.worst.empty());
  CHECK(review.worst[0].move == 8);
  CHECK(review.worst[0].loss != review.move_of(review.worst[0]).loss);  // it is from other samples
  CHECK(review.games[0].loss() - review.games[0].moves[8].loss < review.worst[0].loss);
  CHECK(review.games[0].score() == game.score);
  CHECK(review.games[0].luck() == doctest::Approx(game.luck));
  CHECK(review_csv(review_of({unreviewed(game.played)}, judge, {.worst = 0})) ==
        review_csv(review));
  CHECK(testing::contains(review_page("<b>", review), "Review of &lt;b&gt;"));
}

}  // namespace
}  // namespace drop7
