#include <doctest/doctest.h>

#include "base/text/text.h"
#include "drop7/error.h"
#include "drop7/seeded_game.h"
#include "search/d7p/protocol.h"
#include "search/policies.h"
#include "tests/support/engine_script.h"

namespace drop7::testing::d7p_test {
namespace {

std::shared_ptr<const Policy> scripted(const std::string& on_go, double timeout_seconds = 30) {
  return make_policy(
      {.policy = engine_script(on_go), .parameters = {{"timeout_seconds", timeout_seconds}}});
}

TEST_CASE("an engine introduces itself, and reads lines as they are typed") {
  const auto policy = make_policy({.policy = "fair-d1"});
  Engine engine(*policy);
  CHECK(engine.answer("\xef\xbb\xbf"
                      "D7P\r") ==
        "id name fair-d1s7\nid family fair\nid public-information true\nd7pok\n");
  CHECK(engine.answer("\tisready ") == "readyok\n");
  CHECK(engine.answer("") == "");
  CHECK(engine.answer("position board " + std::string(49, '8') + " next 1 rise 2") == "");
  CHECK(engine.answer("go") == "bestmove none\n");
  CHECK_FALSE(engine.answer("quit"));
}

TEST_CASE("a decision crosses the protocol unchanged") {
  const auto policy = make_policy({.policy = "fair-d2"});
  Engine engine(*policy);
  for (SeededGame game(0x01000000); game.moves() < 20;) {
    const Decision direct = policy->decide(game.position());
    REQUIRE(engine.answer(position_line(game.position())) == "");
    Decision heard;
    int best_moves = 0;
    for (const Line& line : content_lines(engine.answer("go").value())) {
      best_moves += static_cast<int>(read_decision_line(line.text, heard));
    }
    CHECK(best_moves == 1);
    CHECK(heard.column == direct.column);
    CHECK(heard.values == direct.values);
    CHECK(heard.work == direct.work);
    game.play(direct.column);
  }
}

TEST_CASE("a bad line gets one info line, and a bad position is not played") {
  const auto policy = make_policy({.policy = "fair-d1"});
  Engine engine(*policy);
  for (const char* line : {"jump\r\xff", "position", "position startpos next 8 rise 5",
                           "position startpos next 1", "position board 123 next 1 rise 1"}) {
    CAPTURE(line);
    CHECK(engine.answer("position startpos next 3 rise 5") == "");
    const std::string answer = engine.answer(line).value();
    CHECK(answer.starts_with("info error "));
    CHECK(answer.find_first_of("\r\n") == answer.size() - 1);
  }
  CHECK(engine.answer("go") == "info error no position is set\nbestmove none\n");
}

TEST_CASE("an outside program's answers are passed on, and stale ones are not") {
  const auto policy = scripted("echo info depth 2; echo bestmove 4; echo bestmove 5");
  for (int move = 0; move < 2; ++move) {
    const Decision decision = policy->decide(opening_position());
    CHECK(decision.complete);
    CHECK(decision.column == 4);
    CHECK(decision.depth == 2);
  }
  const Decision illegal = scripted("echo bestmove 7")->decide(opening_position());
  CHECK(illegal.complete);
  CHECK(illegal.column == kNoColumn);
}

TEST_CASE("a program that crashes loses that decision, and is started again") {
  const TempFolder folder;
  const std::string crashed = shell_word((folder / "crashed").string());
  const auto policy =
      scripted("[ -e " + crashed + " ] || { : >" + crashed + "; exit 1; }; echo bestmove 1");
  CHECK_FALSE(policy->decide(opening_position()).complete);
  CHECK(policy->decide(opening_position()).column == 1);
}

TEST_CASE("a program that hangs is killed, with its children") {
  const TempFolder folder;
  const auto policy = scripted(hang_and_record(folder / "id"), 2);
  CHECK_FALSE(policy->decide(opening_position()).complete);
  CHECK(eventually([&] { return has_ended(folder / "id"); }));
}

TEST_CASE("an endless line fails its decision") {
  CHECK_FALSE(scripted("yes | tr -d '\\n'")->decide(opening_position()).complete);
}

TEST_CASE("what is no D7P program is refused before any game") {
  CHECK_THROWS_AS(make_policy({.policy = "d7p:echo hello"}), UserError);
  CHECK_THROWS_AS(make_policy({.policy = "d7p: "}), UserError);
  CHECK_THROWS_AS(scripted("", 0), UserError);
}

TEST_CASE("the words of a position may come in any order") {
  const std::string board = to_text(opening_position().board);
  const Position expected = parse_position(board, "3", "2");
  CHECK(read_position(d7p_words("position rise 2 next 3 startpos")) == expected);
  CHECK(read_position(d7p_words("position next 3 board " + board + " rise 2")) == expected);
}

}  // namespace
}  // namespace drop7::testing::d7p_test
