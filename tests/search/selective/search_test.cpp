#include "search/selective/search.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "base/runtime/host.h"
#include "drop7/error.h"
#include "search/one_ply.h"
#include "search/policies.h"
#include "tests/search/low_leaf.h"

namespace drop7::selective_search_test {
namespace {

constexpr SelectiveSettings kFullWidth{
    .paths = 7, .margin = 99, .narrowing = 1, .inner_width = 7, .inner_margin = 99};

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
  const Position position = without_covers();
  const Decision decision = selective_search(LowLeaf(), kFullWidth, position, kEveryColumn);
  CHECK(decision.depth == 3);
  for (int column = 0; column < kColumns; ++column) {
    CHECK(decision.values[column].value() ==
          doctest::Approx(exact_action(position, column, 3)).epsilon(1e-12));
  }
}

TEST_CASE("paths that pass the work budget are abandoned for every column") {
  SelectiveSettings settings = kFullWidth;
  settings.paths = 3;
  const Decision two_plies = selective_search(LowLeaf(), settings, midgame(), kEveryColumn);
  settings.paths = 7;
  const Decision three_plies = selective_search(LowLeaf(), settings, midgame(), kEveryColumn);
  CHECK(three_plies.values != two_plies.values);
  settings.paths = 98;
  const std::uint64_t budget = (two_plies.work + three_plies.work) / 2;
  settings.max_work = static_cast<double>(budget);
  const Decision cut = selective_search(LowLeaf(), settings, midgame(), kEveryColumn);
  CHECK(cut.depth == 2);
  CHECK(cut.values == two_plies.values);
  CHECK(cut.work < budget + 2000);
}

TEST_CASE("more paths go deeper, for about their share of the work") {
  SelectiveSettings settings = kFullWidth;
  settings.inner_width = 1;
  const auto search = [&](double paths) {
    settings.paths = paths;
    return selective_search(LowLeaf(), settings, midgame(), kEveryColumn);
  };
  CHECK(search(28).depth == 4);
  CHECK(search(98).depth == 5);
  CHECK(search(98).work < 7 * search(28).work);
  settings.depth = 2;
  CHECK(search(98).depth == 2);
}

TEST_CASE(
    "a column outside the margin keeps its one-ply value, and a clear leader ends the search") {
  const Position position = parse_position(std::string(35, '0') + "00700000070000", "6", "5");
  const auto search = [&](const SelectiveSettings& settings, ColumnSet columns) {
    return selective_search(LowLeaf(), settings, position, columns);
  };
  const Decision one_ply = search({.depth = 1}, kEveryColumn);
  // Columns 5 and 6 are empty, and column 2 is the tallest.
  const Decision contest = search({.margin = 0.01}, 1 << 2 | 1 << 5 | 1 << 6);
  CHECK(contest.values[2] == one_ply.values[2]);
  CHECK(contest.values[6] != one_ply.values[6]);
  CHECK(search({.margin = 0.01}, 1 << 2 | 1 << 6).depth == 1);
}

TEST_CASE("a leaf is asked about a board once, and every asker gets its value") {
  struct CountingLeaf final : Leaf {
    void evaluate(std::span<const Position> positions, std::span<double> values) const override {
      asked += positions.size();
      for (std::size_t i = 0; i < positions.size(); ++i) values[i] = worth(positions[i]);
    }
    bool reads_next_disc() const override { return false; }
    static double worth(const Position& position) {
      return static_cast<double>(PositionHash()(position) >> 16);
    }
    mutable std::size_t asked = 0;
  } leaf;
  LeafMemo memo(leaf);
  Position position = midgame();
  const std::uint32_t first = memo.ask(memo.prepare(position));
  position.next_disc = position.next_disc % kDiscs + 1;
  CHECK(memo.ask(memo.prepare(position)) == first);
  position.moves_until_rise = position.moves_until_rise % kMovesPerRise + 1;
  CHECK(memo.ask(memo.prepare(position)) != first);
  memo.evaluate();
  CHECK(leaf.asked == 2);

  // Far more boards than it keeps, many of them met before.
  Mulberry32 random(1);
  int wrong = 0;
  for (int batch = 0; batch < 2000; ++batch) {
    std::vector<std::pair<std::uint32_t, double>> expected;
    for (int i = 0; i < 100; ++i) {
      position.board.planes[0] = below(60'000, random.next());
      expected.emplace_back(memo.ask(memo.prepare(position)), CountingLeaf::worth(position));
    }
    memo.evaluate();
    for (const auto& [number, value] : expected) wrong += memo.value(number) != value ? 1 : 0;
  }
  CHECK(wrong == 0);
  CHECK(leaf.asked < 180'000);
}

TEST_CASE("a stop ends a long search, and lets a short one finish") {
  std::stop_source stop;
  stop.request_stop();
  const HostScope host({stop.get_token()});
  SelectiveSettings settings = kFullWidth;
  settings.paths = 3;
  CHECK(selective_search(LowLeaf(), settings, without_covers(), kEveryColumn).column != kNoColumn);
  settings.paths = kMostPaths;
  CHECK_THROWS_AS(selective_search(LowLeaf(), settings, without_covers(), kEveryColumn),
                  Interrupted);
}

TEST_CASE("the selective search refuses a leaf that is not of points to come") {
  CHECK_THROWS_AS(make_selective_policy(load_leaf({"fair"}), {}), UserError);
}

}  // namespace drop7::selective_search_test
