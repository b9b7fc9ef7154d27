#include <doctest/doctest.h>

#include <cmath>
#include <utility>

#include "drop7/error.h"
#include "drop7/strata.h"
#include "play/block.h"
#include "play/luck.h"
#include "play/round_file.h"
#include "play/runner.h"
#include "search/policies.h"
#include "stats/statistics.h"
#include "tests/support/golden.h"

namespace drop7::play_test {
namespace {

constexpr std::uint32_t kSeeds = 0x01500000;

class FixedPolicy final : public Policy {
 public:
  explicit FixedPolicy(const Decision& decision) : decision_(decision) {}
  Decision decide_among(const Position&, ColumnSet) const override { return decision_; }
  PolicyInfo info() const override { return {"fixed"}; }

 private:
  Decision decision_;
};

// Values a board by `value`.
class FunctionLeaf final : public Leaf {
 public:
  explicit FunctionLeaf(double (*value)(const Position&)) : value_(value) {}
  void evaluate(std::span<const Position> positions, std::span<double> values) const override {
    for (std::size_t i = 0; i < positions.size(); ++i) values[i] = value_(positions[i]);
  }
  bool reads_next_disc() const override { return true; }

 private:
  double (*value_)(const Position&);
};

std::string rows_of(const std::vector<GameRecord>& games) {
  std::string rows;
  for (GameRecord game : games) {
    game.beta = 1;
    rows += csv_row(game, true);
  }
  return rows;
}

}  // namespace

TEST_CASE("the golden rounds give their scores and checksums") {
  const auto policy = make_policy({"fair-d3s7"});
  for (const auto& row : testing::golden_rows("rounds.csv")) {
    const auto game =
        play_from(*policy, {.round = load_round(row.at("round"))}, {.keep_moves = true});
    CHECK(std::to_string(game.value_or(GameRecord{}).score) == row.at("score"));
    CHECK(std::to_string(game.value_or(GameRecord{}).moves) == row.at("moves"));
    CHECK(game.value().played->checksum() == row.at("checksum"));
  }
}

TEST_CASE("a round's file plays as the gauntlet that it begins") {
  const auto policy = make_policy({"fair-d1"});
  const SharedRound round = load_round(testing::source_path("tests/formats/round-v1.json"));
  const GameRecord game = play_from(*policy, {.round = round}).value_or(GameRecord{});
  CHECK(game.moves == 20);
  CHECK(game.censored);
  CHECK(rows_of({game}) == rows_of({play_from(*policy, {.round = gauntlets()[0]}, {.move_cap = 20})
                                        .value_or(GameRecord{})}));
}

TEST_CASE("a round that could run out, or holds an impossible number, is refused") {
  const auto round = [](const std::string& rest) {
    return read_round(parse_json("{\"format\": \"drop7-scripted-round-v1\",\n" + rest + "}"));
  };
  const std::string row = R"("latentRows": [[1,2,3,4,5,6,7]], )";
  CHECK(round(row + R"("maximumMoves": 4, "discs": [1,2,3,4])").discs.size() == 4);
  CHECK_THROWS_WITH(round(row + R"("maximumMoves": 5, "discs": [1,2,3,4,5])"),
                    "line 2: 'latentRows' holds 1, and 5 moves need 2");
  CHECK_THROWS_AS(round(row + R"("maximumMoves": 2, "discs": [1])"), UserError);
  CHECK_THROWS_AS(round(row + R"("maximumMoves": 1, "discs": [8])"), UserError);
  CHECK_THROWS_AS(load_round("gauntlet-09"), UserError);
}

TEST_CASE("a block's records come in seed order, the same on any number of threads") {
  const auto policy = make_policy({"fair-d1"});
  const auto judge = load_leaf({"fair"}).leaf;
  const auto serial = play_block(*policy, {kSeeds, 40}, {.game = {.judge = judge.get()}});
  std::vector<GameRecord> announced;
  const auto parallel = play_block(
      *policy, {kSeeds, 40},
      {.game = {.judge = judge.get()}, .threads = 5, .on_game = [&](const GameRecord& game) {
         announced.push_back(game);
       }});
  CHECK(serial.at(39).seed == kSeeds + 39);
  CHECK(rows_of(parallel) == rows_of(serial));
  CHECK(rows_of(announced) == rows_of(serial));
}

TEST_CASE("a stop keeps only whole games") {
  const auto policy = make_policy({"fair-d1"});
  int moves = 0;
  const auto games =
      play_block(*policy, {kSeeds, 9},
                 {.game = {.move_cap = 10, .should_stop = [&] { return ++moves > 25; }}});
  CHECK(games.size() == 2);
}

TEST_CASE("an illegal or incomplete decision forfeits the game, and is counted") {
  const auto totals = [](const Decision& decision) {
    return totals_of(play_block(FixedPolicy(decision), {kSeeds, 20}));
  };
  CHECK(totals({.column = 7}).illegal_decisions == 20);
  CHECK(totals({.column = kNoColumn}).illegal_decisions == 20);
  CHECK(totals({.column = 0}).illegal_decisions > 0);  // once the column is full
  CHECK(totals({.column = 3, .complete = false}).incomplete_decisions == 20);
  CHECK(totals({.column = 3, .complete = false}).censored == 0);
}

TEST_CASE("protected seeds and absurd blocks are refused before any game") {
  const FixedPolicy policy({});
  CHECK_THROWS_AS(play_game(policy, 0x7d000000), UserError);
  CHECK_THROWS_AS(play_block(policy, {0xd6ffffff, 2}), UserError);
  CHECK_THROWS_AS(play_block(policy, {kSeeds, kMaxBlockGames + 1}), UserError);
}

TEST_CASE("luck averages zero, however bad the judge") {
  const FunctionLeaf noise([](const Position& position) {
    return 1e5 * (mix(board_hash(position.board)) % 100) * position.next_disc;
  });
  const FunctionLeaf backwards(
      [](const Position& position) { return 1e4 * position.board.disc_count(); });
  const auto policy = make_policy({"fair-d1"});
  for (const auto& [leaf, plies] :
       {std::pair{&noise, 1}, {&backwards, 1}, {&noise, 2}, {&backwards, 2}}) {
    const Leaf* judge = leaf;
    const int depth = plies;
    std::vector<double> disc;
    std::vector<double> reveals;
    for (std::uint32_t seed = kSeeds; seed < kSeeds + (depth == 1 ? 300 : 60); ++seed) {
      play_game(*policy, seed, {.on_move = [&](const PlayedMove& move) {
        const MoveLuck luck = luck_of(move, seed, *judge, depth);
        disc.push_back(luck.disc);
        reveals.push_back(luck.reveals);
      }});
    }
    CHECK(std::abs(mean_of(disc)) < 3 * standard_error_of(disc));
    CHECK(std::abs(mean_of(reveals)) < 3 * standard_error_of(reveals));
  }
}

TEST_CASE("a stronger policy gets a larger default beta") {
  double weaker = 0;
  for (const char* policy : {"fair-d1", "fair-d2", "fair-d3", "value-direct", "value-d2", "best"}) {
    const double beta = make_policy({policy})->info().usual_beta;
    CHECK(beta > std::exchange(weaker, beta));
  }
}

TEST_CASE("the fitted beta is the slope of score on luck") {
  const std::vector<GameRecord> games = {
      {.score = 70, .luck = -20}, {.score = 100, .luck = 0}, {.score = 175, .luck = 50}};
  CHECK(fit_beta(games) == doctest::Approx(1.5));
  CHECK(fit_beta({}) == 0);
}

TEST_CASE("a game's moves, imposed ones too, play it again") {
  const auto policy = make_policy({"fair-d1"});
  const auto second_at_wall = [](int number, const Position&) {
    return number == 1 ? std::optional(6) : std::nullopt;
  };
  GameRecord game = play_game(*policy, kSeeds, {.impose = second_at_wall, .keep_moves = true})
                        .value_or(GameRecord{});
  CHECK(game.played->column(1) == 6);
  CHECK((game.played->is_imposed(1) && !game.played->is_imposed(2)));
  std::int64_t score = 0;
  const auto add = [&](std::size_t, const Position&, const MoveResult& move, const Position&) {
    score += move.points;
  };
  CHECK(play_again(*game.played, add).position().is_finished());
  CHECK(score == game.score);
  game.played->add(3);
  CHECK_THROWS_AS(play_again(*game.played, add), UserError);
}

TEST_CASE("arms that share the threads play the games that each plays alone") {
  const auto first = make_policy({"fair-d1"});
  const auto second = make_policy({"fair-d1s1"});
  const auto arms = play_arms({first.get(), second.get()}, {kSeeds, 9}, {.threads = 3}).value();
  CHECK(rows_of(arms[0]) == rows_of(play_block(*first, {kSeeds, 9})));
  CHECK(rows_of(arms[1]) == rows_of(play_block(*second, {kSeeds, 9})));
}

}  // namespace drop7::play_test
