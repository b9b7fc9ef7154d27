#include <doctest/doctest.h>

#include <csignal>

#include "tests/support/engine_script.h"
#include "tests/support/golden.h"

namespace drop7::testing::engine_test {
namespace {

std::vector<std::string> play(const std::string& policy) {
  return {"drop7",        "play",      "--policy", policy,     "--seeds",
          "0x01000000:4", "--threads", "2",        "--format", "csv"};
}

TEST_CASE("the engine answers until its input ends") {
  const Outcome served =
      run({"drop7", "engine", "--policy", "fair-d1"},
          "isready\r\n" + std::string(100'000, 'x') + "\nposition startpos next 3 rise 5\ngo");
  CHECK(served.status == 0);
  CHECK(served.out.starts_with("readyok\ninfo error unknown command"));
  CHECK(content_lines(served.out).back().text.starts_with("bestmove "));
}

TEST_CASE("a policy plays the same games through D7P as it does directly") {
  const Outcome outside =
      run(play("d7p:" + shell_word(program_path("drop7")) + " engine --policy fair-d1"));
  CHECK(outside.status == 0);
  CHECK(outside.out == run(play("fair-d1")).out);
}

TEST_CASE("the example engine plays legally to the end") {
  CHECK(
      run(play("d7p:sh " + shell_word(source_path("examples/lowest_column.sh").string()))).status ==
      0);
}

TEST_CASE("an engine's faults fail the command") {
  const Outcome illegal = run(play(engine_script("echo bestmove none")));
  CHECK(illegal.status == 1);
  CHECK(contains(illegal.err, "4 by an illegal decision"));
  const Outcome crashed = run(play(engine_script("exit 3")));
  CHECK(crashed.status == 1);
  CHECK(contains(crashed.err, "4 by an incomplete one"));
}

TEST_CASE("no engine outlives a killed drop7") {
  const TempFolder home;
  Process drop7(home, {"drop7", "play", "--round", "gauntlet-01", "--policy",
                       engine_script(hang_and_record(home / "id"))});
  REQUIRE(
      eventually([&] { return std::filesystem::exists(home / "id") && !home.read("id").empty(); }));
  drop7.signal(SIGKILL);
  CHECK(eventually([&] { return has_ended(home / "id"); }));
}

}  // namespace
}  // namespace drop7::testing::engine_test
