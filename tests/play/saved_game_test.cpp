#include <doctest/doctest.h>

#include <cmath>

#include "base/files/file.h"
#include "play/luck.h"
#include "play/saved/game_file.h"
#include "search/policies.h"
#include "tests/support/golden.h"

namespace drop7::saved_game_test {
namespace {

using testing::source_path;

// What someone who watched the game would have seen.
Origin as_watched(const std::vector<PlayedMove>& moves, std::uint32_t seed, const Position& start) {
  Origin origin{.start = start};
  for (SeededGame game(seed, start); const PlayedMove& move : moves) {
    SeenMove& seen = origin.seen.emplace_back();
    Position position = move.before;
    play_move(position, move.decision.column, [&, reveals = game.reveals()](Cover cover) mutable {
      return seen.reveals.append(1, static_cast<char>('0' + reveals(cover))).back() - '0';
    });
    game.play(move.decision.column);
    seen.next_disc = move.result.over ? 0 : move.after.next_disc;
  }
  return origin;
}

SavedGame random_game(Origin origin, Mulberry32& random) {
  SavedGame game{std::move(origin), {"É \"quoted\" <b>", random.next() % 2 == 0, "abc", "r1"}};
  const std::uint32_t length = below(45, random.next());
  for (AnyGame playing(game.origin); playing.can_move() && game.columns.size() < length;) {
    const int column = random_open_column(playing.position().board, random);
    if (const std::uint32_t aid = below(8, random.next()); aid < 2)
      (aid == 0 ? game.aids.hints : game.aids.undos)
          .push_back({playing.moves() + 1, playing.position(), column});
    playing.play(column);
    game.add(column);
  }
  return game;
}

TEST_CASE("games of every kind, finished or not, read back as they were written") {
  Mulberry32 random(1);
  int finished = 0;
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    ScriptedRound own = round_from_seed(seed);
    own.id = "My round";
    own.maximum_moves = 25;
    const SavedGame seeded = random_game({seed}, random);
    const Position start =
        seeded.columns.empty() ? opening_position() : seeded.played().back().before;
    const SavedGame set_up = random_game({.seed = seed, .start = start}, random);
    SavedGame watched = set_up;
    watched.origin = as_watched(set_up.played(), seed, start);
    CHECK(watched.checksum() == set_up.checksum());

    for (const SavedGame& game :
         {seeded, set_up, watched, random_game({.round = gauntlets()[seed % kGauntlets]}, random),
          random_game({.round = std::make_shared<ScriptedRound>(own)}, random)}) {
      const std::string json = to_json(saved_game_node(game));
      const SavedGame read = parse_saved_game(json);
      CHECK(read.digits() == game.digits());
      CHECK(read.player == game.player);
      CHECK(read.aids == game.aids);
      CHECK(read.origin.name() == game.origin.name());
      CHECK(read.origin.seen == game.origin.seen);
      CHECK(to_json(saved_game_node(read)) == json);
      finished += read.standing().position().is_finished() ? 1 : 0;
    }
  }
  CHECK(finished > 30);
  CHECK(finished < 270);
}

TEST_CASE("fair-d3s7 on gauntlet-02 writes every key of the golden replay alike") {
  const Node golden = parse_json(read_file(source_path("tests/golden/replay.json")));
  const Node ours =
      saved_game_node(game_by(*make_policy({"fair-d3s7"}), {.round = gauntlets()[1]}));
  for (const Node& member : golden.members())
    CHECK_MESSAGE(!first_difference(member, ours.at(member.key())), member.key());
}

TEST_CASE("each stored kind of game opens") {
  const auto stored = [](const std::string& name) {
    return read_saved_game(source_path("tests/formats/" + name));
  };
  const SavedGame seeded = stored("game-seed-v1.json");
  CHECK(seeded.origin.seed == 0x01000000);
  CHECK(seeded.digits() == "32");
  CHECK(seeded.aids.hints.size() == 1);
  CHECK(seeded.aids.undos.at(0).column == 6);
  CHECK(stored("game-round-v1.json").origin.round->maximum_moves == 20);
  CHECK(stored("game-seen-v1.json").origin.is_seen());
}

TEST_CASE("a game that was seen elsewhere needs only its discs, columns and reveals") {
  const auto typed = [](const std::string& reveals, const std::string& last) {
    return parse_saved_game(
        R"({"format": "drop7-game", "version": 1, "frames": [{"disc": "2", "column": 3},
        {"disc": 1, "column": 3)" +
        reveals + last + "}]}");
  };
  for (const char* reveals : {R"(, "reveals": "5")", R"(, "reveals": [5])", R"(, "reveals": 5)"})
    CHECK(to_text(typed(reveals, R"(, "nextDisc": 4)").played().back().after) ==
          std::string(42, '0') + "8885888 4 3");
  CHECK_THROWS_WITH(typed("", R"(, "nextDisc": 4)"),
                    doctest::Contains("move 2 cannot be played: 'reveals' lacks"));
  CHECK_THROWS_WITH(typed(R"(, "reveals": 55)", ""),
                    doctest::Contains("it reveals 1 cover, and 'reveals' has 2"));
  CHECK_THROWS_WITH(typed(R"(, "reveals": 5)", ""), doctest::Contains("the disc that came next"));
}

TEST_CASE("a tape is a whole Hardcore game, and is known for one on a round") {
  const Node tape = parse_json(read_file(source_path("tests/formats/tape-v2.json")));
  const auto round = std::make_shared<ScriptedRound>(round_from_seed(7));
  const SavedGame alone = parse_saved_game(to_json(tape));
  const SavedGame known = parse_saved_game(to_json(tape), {round});
  CHECK(alone.origin.is_seen());
  CHECK(known.origin.round == round);
  CHECK(alone.checksum() == known.checksum());

  const auto refuses = [&](const std::vector<std::string>& keys, const auto& change,
                           const char* cause) {
    Node changed = tape;
    for (const std::string& key : keys)
      (changed = changed.without(key)).add(key, change(tape.at(key)));
    CHECK_THROWS_WITH(parse_saved_game(to_json(changed)), doctest::Contains(cause));
  };
  const auto cut = [](const Node& list) {
    return Node::list(std::span(list.items()).first(list.items().size() - 1));
  };
  const auto longer = [](Node list) {
    list.push(Node(list.items().back()));
    return list;
  };
  refuses(
      {"ruleset"}, [](const Node&) { return "drop7-classic-decreasing-v1"; },
      "drop7-classic-decreasing-v1");
  refuses({"columns", "discs", "dropLatentValues"}, cut, "not over at its last move");
  refuses({"columns", "discs", "dropLatentValues"}, longer, "the game is over");
  refuses({"discs"}, cut, "'discs' holds");
  refuses({"coveredRows"}, cut, "lacks the row that rises");
  refuses({"coveredRows"}, longer, "and the game has");
}

TEST_CASE("luck on rounds has mean zero, and a disc that was set up is no luck") {
  const auto judge = load_leaf({"value"}).leaf;
  const auto policy = make_policy({"value-direct"});
  constexpr int kRounds = 200;
  double sum = 0;
  double squares = 0;
  for (int seed = 0; seed < kRounds; ++seed) {
    const Origin origin{.round = std::make_shared<ScriptedRound>(round_from_seed(mix(seed)))};
    const double luck =
        play_from(*policy, origin, {.move_cap = 10, .judge = judge.get()}).value().luck;
    sum += luck;
    squares += luck * luck;
  }
  CHECK(squares > 0);
  CHECK(std::abs(sum) < 3 * std::sqrt(squares));

  const Origin set_up{.seed = 1, .start = SeededGame(1).position()};
  const PlayedMove move = SavedGame{set_up, {}, {3}}.played().front();
  CHECK(luck_of(move, set_up, *judge).disc == 0);
  CHECK(luck_of(move, Origin{1}, *judge).disc != 0);
}

}  // namespace
}  // namespace drop7::saved_game_test
