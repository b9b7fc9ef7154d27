#include "analysis/review.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "search/policies.h"
#include "tests/support/temp_folder.h"
#include "web/pages/pages.h"

namespace drop7::review_test {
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
  const Review review = review_of({unreviewed(*game.played)}, judge, {.worst = 2, .threads = 2});
  REQUIRE_FALSE(review.worst.empty());
  CHECK(review.worst[0].move == 8);
  CHECK(review.worst[0].loss != review.move_of(review.worst[0]).loss);  // it is from other samples
  CHECK(review.games[0].loss() - review.games[0].moves[8].loss < review.worst[0].loss);
  CHECK(review.games[0].score() == game.score);
  CHECK(review.games[0].luck() == doctest::Approx(game.luck));
  CHECK(review_csv(review_of({unreviewed(*game.played)}, judge, {.worst = 0})) ==
        review_csv(review));
  CHECK(testing::contains(review_page("<b>", review, "judge"), "Review of &lt;b&gt;"));
}

TEST_CASE("a review of a hint's own moves confirms no mistake, and makes up no figure") {
  const auto judge = load_leaf({"value"});
  const GameRecord game =
      play_game(*make_policy({"best"}), 0x01610002, {.move_cap = 40, .keep_moves = true})
          .value_or(GameRecord{});
  const Review review = review_of({unreviewed(*game.played)}, judge, {.threads = 2});
  const std::vector<ReviewedMove>& moves = review.games[0].moves;
  CHECK(review.games[0].loss() > 0);  // so there were suspects
  CHECK(review.worst.empty());

  CHECK(std::ranges::min(moves, {}, &ReviewedMove::loss).loss == 0);
  CHECK_FALSE(mean_loss(review.losses()).standard_error.has_value());
}

TEST_CASE("a move that followed a hint is not held against the player") {
  const auto judge = load_leaf({"value"});
  ReviewedGame game = unreviewed({{0x01610000}, {}, std::string(4, '\0')});
  CHECK_FALSE(review_of({game}, judge, {.worst = 1}).worst.empty());
  for (ReviewedMove& move : game.moves) move.hinted = true;
  const Review review = review_of({game}, judge, {});
  CHECK(review.worst.empty());
  CHECK(review.games[0].loss() == 0);
}

TEST_CASE("a review by rollouts values a column on other trials than those that chose it") {
  const auto judge = load_leaf({"value"});
  const auto policy = make_policy({"value-direct"});
  const GameRecord game =
      play_game(*make_policy({"fair-d1"}), 0x01610001, {.move_cap = 12, .keep_moves = true})
          .value_or(GameRecord{});
  const auto review_on = [&](int threads) {
    return review_of({unreviewed(*game.played)}, judge,
                     {.worst = 1, .threads = threads, .trials = LossTrials{policy, 28, 3}});
  };
  const Review review = review_on(2);
  REQUIRE(review.worst.size() == 1);
  const ReviewedMove& worst = review.move_of(review.worst[0]);
  CHECK(std::set{worst.lead, worst.gain, worst.loss, review.worst[0].loss}.size() == 4);
  CHECK(review_csv(review_on(1)) == review_csv(review));

  const Position& position = worst.played.before;
  const int played = worst.played.decision.column;
  const LossTrials more{policy, 280, 3};
  const LossRoller roller(more, judge, 1);
  const double loss = roller.loss(position, played, worst.better, 1);
  CHECK(loss == doctest::Approx(review.worst[0].loss).epsilon(0.5));
  CHECK(roller.loss(position, worst.better, played, 1) == -loss);
  const RolledChoice kept = roller.choose(position, worst.better, 1 << played, 1);
  CHECK(kept.better == worst.better);
  CHECK(kept.lead == 0);
}

}  // namespace
}  // namespace drop7::review_test
