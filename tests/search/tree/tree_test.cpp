#include "search/tree/tree.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "base/runtime/host.h"
#include "drop7/error.h"
#include "search/one_ply.h"
#include "search/policies.h"
#include "search/tree/settings.h"
#include "tests/search/low_leaf.h"
#include "tests/support/golden.h"

namespace drop7::tree_tree_test {
namespace {

// With no price and no odds that fall, it takes every step that it can.
constexpr TreeSettings kEverything{.price = 0, .root_decay = 0, .inner_decay = 0, .optimism = 0};

// Is sure of every board but those with a disc at this cell.
class DoubtingLeaf final : public LowLeaf {
 public:
  explicit DoubtingLeaf(CellSet cell) : cell_(cell) {}

  void evaluate_with_errors(std::span<const Position> positions, std::span<double> values,
                            std::span<double> errors) const override {
    evaluate(positions, values);
    std::ranges::transform(positions, errors.begin(), [&](const Position& position) {
      return (position.board.occupied() & cell_) != 0 ? 20'000.0 : 1.0;
    });
  }

 private:
  CellSet cell_;
};

Decision decided(const TreeSettings& settings, const Position& position,
                 ColumnSet allowed = kEveryColumn) {
  const LowLeaf leaf;
  return Tree(leaf, settings).decide(position, allowed);
}

ColumnEstimates two_quiet_columns(double lag) {
  ColumnEstimates estimates;
  estimates[1] = {.plays = true, .quiet = true, .known = 10, .unexpanded_sd = 1};
  estimates[4] = {.plays = true, .quiet = true, .known = 10 - lag, .unexpanded_sd = 1};
  return estimates;
}

}  // namespace

TEST_CASE("at a price that no step is worth, the tree search gives one-ply values") {
  const Decision decision = decided({.price = 1e6}, without_covers());
  CHECK(decision.depth == 1);
  for (int column = 0; column < kColumns; ++column)
    CHECK(*decision.values[column] ==
          doctest::Approx(exact_action(without_covers(), column, 1)).epsilon(1e-12));
}

TEST_CASE("with every first board expanded, the tree search is expectimax of two plies") {
  TreeSettings settings = kEverything;
  settings.price = 50;  // which the steps at the third ply are not worth

  settings.least_error = 10;
  const Decision decision = decided(settings, without_covers());
  REQUIRE(decision.depth == 2);
  for (int column = 0; column < kColumns; ++column)
    CHECK(*decision.values[column] ==
          doctest::Approx(exact_action(without_covers(), column, 2)).epsilon(1e-12));
}

TEST_CASE("an expanded board has each disc's best one-ply value, and more for optimism") {
  const LowLeaf leaf;
  const auto expanded = [&](const TreeSettings& settings) {
    Tree tree(leaf, settings);
    tree.expand_also(without_covers());
    tree.expand_also(mirrored(without_covers()));
    REQUIRE(tree.expanded_boards().size() == 1);
    return tree.expanded_boards().front();
  };
  const ExpandedBoard plain = expanded({.optimism = 0});
  const ExpandedBoard hopeful = expanded({.optimism = 1});
  CHECK(plain.leaf_value == doctest::Approx(leaf.value_of(without_covers())));
  Position position = without_covers();
  for (int i = 0; i < kDiscs; ++i) {
    position.next_disc = i + 1;
    double best = 0;
    for (int column = 0; column < kColumns; ++column)
      best = std::max(best, exact_action(position, column, 1));
    CHECK(plain.values[i] == doctest::Approx(best).epsilon(1e-12));
    CHECK(hopeful.values[i] >= plain.values[i]);
  }
  CHECK(hopeful.values != plain.values);
}

TEST_CASE("the tree search expands the board that its leaf doubts") {
  const Position position = parse_position(std::string(42, '0') + "0000076", "5", "5");
  for (const int column : {0, 2}) {
    // The search works on the canonical position, which this is.
    const DoubtingLeaf leaf(cell_at(column, 0));
    const TreeSettings settings{.max_work = 20};
    Tree tree(leaf, settings);
    tree.decide(position, kEveryColumn);
    REQUIRE(tree.expanded_boards().size() == 1);
    CHECK(tree.expanded_boards().front().position.board.height(column) == 1);
  }
}

TEST_CASE("a lower price buys more work, up to the limit") {
  const std::uint64_t dear = decided({.price = 100}, midgame()).work;
  const std::uint64_t cheap = decided({.price = 0.1}, midgame()).work;
  CHECK(cheap > 2 * dear);
  TreeSettings settings = kEverything;
  settings.max_work = 20'000;
  const Decision limited = decided(settings, midgame());
  CHECK(limited.work >= 20'000);
  CHECK(limited.work < 21'000);  // one step more at most
  CHECK(limited.depth >= 3);
}

TEST_CASE("the tree search values the allowed columns and no others") {
  const Decision decision = decided({}, without_covers(), 0b0100010);
  for (int column = 0; column < kColumns; ++column)
    CHECK(decision.values[column].has_value() == (column == 1 || column == 5));
  CHECK(decided({}, midgame(), 0).column == kNoColumn);
}

TEST_CASE("columns that leave the same board are no contest") {
  // The 1 pops wherever it lands.
  const Decision decision = decided(kEverything, parse_position(std::string(49, '0'), "1", "5"));
  CHECK(decision.depth == 1);
  CHECK(decision.column == 3);
  CHECK(std::ranges::count(decision.values, decision.values[0]) == kColumns);
}

TEST_CASE("more samples of a move keep its expanded boards, and come to its mean") {
  const LowLeaf leaf;
  // The 1 pops between two cracked covers.
  const Position position = parse_position(std::string(35, '0') + "00000000090900", "1", "5");
  Outcomes outcomes(leaf);
  MoveOutcomes move;
  outcomes.request(position, 3, kDiscs, move);
  outcomes.finish();
  REQUIRE(move.most_revealed == 2);
  const Board expanded = outcomes.of(move).back().position.board;
  outcomes.of(move).back().node = 5;
  outcomes.request(position, 3, 49, move);
  outcomes.finish();

  double mean = 0;
  for (int pair = 0; pair < 49; ++pair) {
    Position result = position;
    const int points = play_move(result, 3, [&](Cover cover) {
                         return 1 + (cover.column == 2 ? pair / 7 : pair % 7);
                       }).points;
    mean += (points + leaf.value_of(result)) / 49;
  }
  CHECK(move.mean * kRisePoints == doctest::Approx(mean).epsilon(1e-12));
  double shares = 0;
  for (const Outcome& outcome : outcomes.of(move)) {
    shares += outcome.share;
    CHECK((outcome.node == 5) == (outcome.position.board == expanded));
  }
  CHECK(shares == doctest::Approx(1));
}

TEST_CASE("a gain on one board is partly credited to its rivals") {
  ColumnEstimates estimates = two_quiet_columns(0.1);
  estimates[1] = {.plays = true, .quiet = true, .known = 11, .expanded = 1, .z_sum = 1};
  const TreeSettings settings;
  const ColumnComparison comparison = compare_at_root(estimates, settings);
  CHECK(comparison.values[1] == 11);
  // The correlation of two quiet moves' gains.
  CHECK(comparison.values[4] - 9.9 ==
        doctest::Approx(settings.choice_share + settings.quiet_share));
}

TEST_CASE("doubt raises a choice's value and noise lowers it, by the expected greatest error") {
  const auto value_with = [](double lag, double search_variance, double sampling_variance) {
    ColumnEstimates estimates = two_quiet_columns(lag);
    for (const int column : {1, 4}) {
      estimates[column].search_variance = search_variance;
      estimates[column].sampling_variance = sampling_variance;
    }
    return compare_below_root(estimates, {.optimism = 1}).value - 10;
  };
  // The greater of two standard normal errors averages 0.564.
  CHECK(value_with(0, 1, 0) == doctest::Approx(0.564).epsilon(0.02));
  CHECK(value_with(0, 0, 1) == doctest::Approx(-0.564).epsilon(0.02));
  CHECK(value_with(4, 1, 0) == 0);
}

TEST_CASE("a stop ends a long tree search, and lets a short one finish") {
  std::stop_source stop;
  stop.request_stop();
  const HostScope host({stop.get_token()});
  CHECK(decided({}, midgame()).column != kNoColumn);
  TreeSettings settings = kEverything;
  settings.max_work = 2 * kUninterruptedWork;
  CHECK_THROWS_AS(decided(settings, without_covers()), Interrupted);
}

TEST_CASE("value-tree takes an effort and its own parameters") {
  const auto price_at = [](const char* effort) {
    return make_policy({.policy = "value-tree", .effort = effort})->info().parameters.at("price");
  };
  CHECK(price_at("quick") > price_at(""));
  CHECK(price_at("") > price_at("deep"));
  CHECK_FALSE(
      make_policy({.policy = "value-tree", .parameters = {{"move_ms", 1}}})->info().repeatable);
  CHECK_THROWS_WITH_AS(make_policy({.policy = "value-tree", .parameters = {{"paths", 7}}}),
                       doctest::Contains("no parameter"), UserError);
}

TEST_CASE("a leaf that predicts no errors has its error measured, and a weak one more") {
  const auto parameters = [](const char* weights) {
    return make_policy({"value-tree", testing::source_path(weights)})->info().parameters;
  };
  const auto strong = parameters("models/value.d7n");
  CHECK(strong.at("board_share") == 0);
  CHECK_FALSE(parameters("models/best.d7n").contains("leaf_error"));

  // The same network, with its values off by up to three bonuses.
  class Noisy final : public Leaf {
   public:
    void evaluate(std::span<const Position> positions, std::span<double> values) const override {
      exact_->evaluate(positions, values);
      for (std::size_t i = 0; i < positions.size(); ++i)
        values[i] += sample_seed(positions[i]) % (3 * kRisePoints);
    }
    bool reads_next_disc() const override { return false; }

   private:
    std::shared_ptr<const Leaf> exact_ = load_leaf({"value"}).leaf;
  };
  CHECK(measured_error(Noisy()) > 2 * strong.at("leaf_error"));
}

TEST_CASE("sharing between discs and within plies changes values, alike on a mirrored board") {
  const auto decide = [](const std::map<std::string, double>& set, const Position& position) {
    return make_policy({.policy = "value-tree", .effort = "quick", .parameters = set})
        ->decide(position);
  };
  const Position position =
      parse_position("0000000000000000000003000000560000089700048888988", "4", "2");
  for (const char* name : {"board_share", "ply_share"}) {
    Decision shared = decide({{name, 0.5}, {"price", 0.1}}, position);
    CHECK(shared.values != decide({{"price", 0.1}}, position).values);
    std::ranges::reverse(shared.values);
    CHECK(shared.values == decide({{name, 0.5}, {"price", 0.1}}, mirrored(position)).values);
  }
}

}  // namespace drop7::tree_tree_test
