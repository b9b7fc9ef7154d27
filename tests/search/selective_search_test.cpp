#include "search/selective_search.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "drop7/error.h"
#include "search/one_ply.h"
#include "tests/support/golden.h"

namespace drop7 {
namespace {

// Likes low boards, and is the same for a mirror image.
class LowLeaf final : public Leaf {
 public:
  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    std::ranges::transform(positions, values.begin(), [](const Position& position) {
      double value = 400'000;
      for (int c = 0; c < kColumns; ++c)
        value -= 900 * position.board.height(c) * position.board.height(c);
      return value;
    });
  }
  bool reads_next_disc() const override { return false; }
  bool estimates_points_to_come() const override { return true; }
};

// Expectimax over every disc, for a board without covers and too far from a rise to get any.
double exact_action(Position position, int column, int depth) {
  const int points = play_move(position, column, [](Cover) { return 0; }).points;
  if (depth == 1) return points + LowLeaf().value_of(position);
  double sum = 0;
  for (position.next_disc = 1; position.next_disc <= kDiscs; ++position.next_disc) {
    double best = 0;
    for (int c = 0; c < kColumns; ++c) best = std::max(best, exact_action(position, c, depth - 1));
    sum += best;
  }
  return points + sum / kDiscs;
}

Position midgame() {
  auto rows = testing::golden_rows("positions.csv");
  return parse_position(rows[100]["board"], rows[100]["next"], rows[100]["rise"]);
}

constexpr SelectiveSettings kFullWidth{
    .depth = 3, .margin_2 = 99, .margin_3 = 99, .inner_width = 7, .inner_margin = 99};

}  // namespace

TEST_CASE("49 balanced samples give any two reveals every pair of numbers") {
  for (const std::uint32_t seed : {1U, 77U, 0xfffffff0U}) {
    std::set<std::array<int, 3>> pairs;
    std::set<std::array<int, 3>> in_sevens;
    for (int sample = 49; sample < 98; ++sample) {
      BalancedReveals reveals(seed, sample);
      const std::array numbers = {reveals({}), reveals({}), reveals({})};
      for (int k = 0; k < 3; ++k) {
        pairs.insert({k, numbers[k], numbers[(k + 1) % 3]});
        in_sevens.insert({k, sample / 7, numbers[k]});
      }
    }
    CHECK(pairs.size() == 3 * 49);
    CHECK(in_sevens.size() == 3 * 49);
  }
}

TEST_CASE("with nothing pruned and nothing hidden, the selective search is expectimax") {
  const Position position = parse_position(std::string(35, '0') + "00600007065400", "3", "5");
  const Decision decision = selective_search(LowLeaf(), kFullWidth, position, kEveryColumn);
  CHECK(decision.depth == 3);
  for (int column = 0; column < kColumns; ++column) {
    CHECK(decision.values[column].value() ==
          doctest::Approx(exact_action(position, column, 3)).epsilon(1e-12));
  }
}

TEST_CASE("a ply that passes the work budget is abandoned whole") {
  SelectiveSettings settings = kFullWidth;
  settings.depth = 2;
  const Decision two_plies = selective_search(LowLeaf(), settings, midgame(), kEveryColumn);
  settings.depth = 5;
  settings.max_work = static_cast<double>(two_plies.work + 500);
  const Decision cut = selective_search(LowLeaf(), settings, midgame(), kEveryColumn);
  CHECK(cut.depth == 2);
  CHECK(cut.values == two_plies.values);
  CHECK(cut.work < two_plies.work + 2000);
}

TEST_CASE("best takes its efforts and parameters, and refuses others") {
  const auto info = [](const std::string& effort, const std::map<std::string, double>& set) {
    return make_policy({.policy = "best", .effort = effort, .parameters = set})->info();
  };
  CHECK(info("", {}).parameters == info("Normal", {}).parameters);
  CHECK(info("quick", {}).parameters != info("deep", {}).parameters);
  CHECK(info("", {{"margin_2", 0.25}}).parameters.at("margin_2") == 0.25);
  CHECK(info("", {}).repeatable);
  CHECK_FALSE(info("", {{"move_ms", 5}}).repeatable);
  CHECK_THROWS_AS(info("hard", {}), UserError);
  CHECK_THROWS_AS(info("", {{"depth", 99}}), UserError);
  CHECK_THROWS_AS(make_selective_policy(load_leaf({"fair"}), {}), UserError);
}

}  // namespace drop7
