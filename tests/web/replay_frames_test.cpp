#include "web/pages/replay_frames.h"

#include <doctest/doctest.h>

#include "drop7/typed.h"
#include "play/saved/followed.h"
#include "search/policies.h"
#include "tests/support/temp_folder.h"
#include "web/pages/pages.h"

namespace drop7::testing::replay_frames_test {
namespace {

TEST_CASE("a frame names each run that pops a disc") {
  // The 2 ends a row of two and tops a column of two.
  const Origin origin{.seed = 1,
                      .start = typed_position(std::string(35, '0') + "0500000"
                                                                     "8888888",
                                              "2", "5")};
  AnyGame game(origin);
  const Node move = play_in_frames(game, 2);
  CHECK(to_json_line(move.at("frames").items().at(1).at("pops")) == "[[37, 36, 37], [37, 37, 44]]");
}

TEST_CASE("a replay's frames add up to its moves, and its digits give the same game") {
  const auto policy = make_policy({"value-direct"});
  const Position nearly_clear = typed_position(std::string(48, '0') + "2", "2", "1");
  std::vector<SavedGame> games = {line_from(nearly_clear, 6),
                                  game_by(*policy, {.round = gauntlets()[0]})};
  for (std::uint32_t seed = 0x01000000; seed < 0x01000004; ++seed)
    games.push_back(game_by(*policy, {seed}));
  CHECK(games[0].played()[0].result.points > kClearPoints + kRisePoints);
  for (const SavedGame& game : games) {
    const Node frames = replay_frames(game);
    for (const Node& move : frames.at("moves").items()) {
      std::int64_t points = 0;
      for (const Node& frame : move.at("frames").items())
        points += frame.find("points") != nullptr ? frame.at("points").integer() : 0;
      REQUIRE(points == move.at("points").integer());
    }
    CHECK(to_json_line(replay_frames(as_seen(game))) == to_json_line(frames));
  }
}

TEST_CASE("a followed game asks for what it lacks, and refuses what cannot be") {
  const Position start = typed_position(std::string(35, '0') +
                                            "9000000"
                                            "8888888",
                                        "2", "5");
  CHECK(follow(start, "1").cover == cell_at(0, 1));
  CHECK(follow(start, "16").asks == Followed::kDisc);
  CHECK(follow(start, "164").ends == std::vector<std::size_t>{3});
  CHECK_THROWS_WITH(follow(start, "10"),
                    "move 1 cannot be played: a revealed number is 1 to 7, not '0'");
  CHECK_THROWS_WITH(follow(start, "1647"), "move 2 cannot be played: a column is 0 to 6, not '7'");
}

TEST_CASE("a replay is the game that is played, down to its luck") {
  const auto policy = make_policy({"fair-d1"});
  const LoadedLeaf judge = load_leaf({"value"});
  const GameRecord game = play_game(*policy, 0x01000000, {.judge = judge.leaf.get()}).value();
  const Replay replay = replay_of(*policy, {{0x01000000}}, {.judge = judge.leaf.get()});
  REQUIRE(std::ssize(replay.moves) == game.moves);
  CHECK(replay.moves.back().score == game.score);
  double luck = 0;
  for (const ReplayMove& move : replay.moves) luck += move.luck.value().total();
  CHECK(luck == game.luck);
}

TEST_CASE("two games open at their first difference, and names stay text") {
  const std::string hostile = "</script><img src=x onerror='a'>";
  const auto policy = make_policy({"fair-d1"});
  const Origin origin{.round = gauntlets()[0]};
  std::vector<Replay> games = {replay_of(*policy, {origin, {hostile}, {3, 2, 1, 0}}),
                               replay_of(*policy, {origin, {}, {3, 2, 5}})};
  const std::string page = replay_page(hostile, games, hostile);
  CHECK_FALSE(contains(page, "<img"));
  CHECK(contains(page, "\"difference\": 2"));
  CHECK_FALSE(first_different_move(games[0], games[0]));
}

}  // namespace
}  // namespace drop7::testing::replay_frames_test
