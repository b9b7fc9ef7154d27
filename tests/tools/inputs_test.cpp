#include <doctest/doctest.h>

#include "base/files/compression.h"
#include "base/files/file.h"
#include "base/text/document.h"
#include "tests/support/golden.h"
#include "tests/support/program.h"

namespace drop7::testing::inputs_test {
namespace {

const std::string kTower = "0000000000000070000147000191146078899838888888888";

TEST_CASE(
    "every command that asks for a board takes the one that we draw, and none takes one that would "
    "pop") {
  const auto query = [](const std::string& board) {
    return run({"query_move", "--arm", "fair-d1", "--board", board, "--next", "3", "--rise", "5",
                "--format", "board"});
  };
  const auto roll = [](const std::string& board) {
    return run({"drop7", "rollout", "--board", board, "--next", "3", "--rise", "5", "--policy",
                "fair-d1", "--trials", "7", "--horizon", "1", "--columns", "[0, 3]"});
  };
  const std::string drawn = query(kTower).out;
  CHECK(query(drawn).out == drawn);
  CHECK(roll(drawn).status == 0);
  const std::string rows = "....... ....... 7....14 7...1%1 146.7## %%#3### #######";
  CHECK(run(split("query_move --arm fair-d1 --batch --format board"),
            "# one\n" + rows + " 3 5 # here\n")
            .out == drawn + '\n');
  const auto serve = [](const std::string& board) {
    return run(split("drop7 engine --policy fair-d1"),
               "position board " + board + " next 3 rise 5\ngo\n")
        .out;
  };
  CHECK(serve(rows) == serve(kTower));

  const std::string popping = std::string(48, '0') + '1';
  CHECK(query(popping).refused("would have popped"));
  CHECK(roll(popping).refused("would have popped"));
  CHECK(contains(serve(popping), "would have popped"));
}

TEST_CASE("positions with no labels are labelled, and keep their notes") {
  const TempFolder home;
  home.write("mine.csv", "Idea;Board;Next;Rise\r\ntower;" + kTower + ";3;5\r\n");
  CHECK(run(home, split("drop7 regret --policy centre --suite mine.csv"))
            .refused("line 2: c0 has no value"));
  REQUIRE(run(home, split("drop7 suite --relabel --suite mine.csv --out new.csv")).status == 0);
  CHECK(home.read("new.csv").ends_with(",tower\n"));
  CHECK(contains(run(home, split("drop7 regret --policy centre --suite new.csv")).out,
                 "on 1 position"));
}

TEST_CASE("files of one arm each are compared, by their policies or else by their names") {
  const TempFolder home;
  const auto write = [&](const std::string& file, const std::string& policy,
                         const std::string& score) {
    home.write(
        file,
        R"({"format": "drop7-lifetime-cohort-v1", "games": 2, "policy": ")" + policy +
            R"(", "gamesDetail": [{"seedHex": "0x1", "score": 10, "more": [1]}, {"seedHex": "0x2", "score": )" +
            score + "}]}");
  };
  write("a.json", "deep", "50");
  write("b.json", "shallow", "20");
  write("c.json", "deep", "10");
  const auto mean_of = [&](const std::string& words) {
    return parse_json(run(home, split("drop7 compare --format json " + words)).out)
        .at("mean")
        .real();
  };
  CHECK(mean_of("a.json b.json --candidate deep --reference shallow") == 15);
  CHECK(mean_of("a.json c.json --candidate a.json --reference c.json") == 20);
}

TEST_CASE("a round may have further keys") {
  const TempFolder home;
  const std::string round = read_file(source_path("tests/formats/round-v1.json"));
  home.write("plain.json", round);
  home.write("more.json", R"({"notes": {"by": "me"},)" + round.substr(1));
  const std::string play = "drop7 play --policy centre --format json --round ";
  const auto checksum_of = [&](const char* file) {
    return parse_json(run(home, split(play + file)).out).at("checksum").text();
  };
  CHECK(checksum_of("more.json") == checksum_of("plain.json"));
}

TEST_CASE("a user's text forges no row, and sends no code to the terminal") {
  const TempFolder home;
  const std::string forged = "a\n 9 0x0:5 screen\x1b[2J\xc2\x9b";
  REQUIRE(run(home, {"drop7", "seeds", "--reserve", "5", "--purpose", forged}).status == 0);
  const std::string listing = run(home, {"drop7", "seeds"}).out;
  CHECK(split(listing, "\n").size() == 2);
  for (const std::string& text :
       {listing, run(home, {"drop7", "verify", forged}).err,
        run(home, {"drop7", "suite", "--relabel", "--positions", "1", "--out", forged}).out}) {
    CHECK(contains(text, "\\u001b[2J\\u009b"));
  }
}

TEST_CASE("a small file that unpacks past a limit is refused by name, within 2 GB") {
  const TempFolder home;
  const auto refusal = [&](const std::string& start, const std::string& piece, int mebibytes,
                           const std::string& line) {
    std::string block = piece;
    while (block.size() < 1 << 20) block += block;
    AtomicFile file(home / "small.zst");
    ZstdSink sink(file, 1);
    sink.write_text(start);
    for (int i = 0; i < mebibytes; ++i) sink.write_text(block);
    sink.finish();
    file.commit();
    return run(home, split("prlimit --as=2000000000 " + program_path("drop7") + " " + line +
                           " small.zst"));
  };
  const std::string regret = "regret --policy centre --suite";
  const std::string compare = "compare --candidate a --reference b";
  CHECK(refusal("board,next,rise\n", ",", 64, regret).refused("small.zst: line 2: a row may have"));
  CHECK(refusal("", "\n", 300, regret).refused("small.zst is too large"));
  CHECK(refusal("[", "0,", 64, compare).refused("small.zst: line 1: there are over 3,000,000"));
  CHECK(refusal("", "\n", 64, regret).refused("small.zst: a suite may have at most"));
  CHECK(refusal("", "1", 64, compare).refused("small.zst: line 1: no value ends"));
  CHECK(refusal("", "[", 1, compare).refused("small.zst: line 1: values are nested"));
}

}  // namespace
}  // namespace drop7::testing::inputs_test
