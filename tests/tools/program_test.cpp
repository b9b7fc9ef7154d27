#include "tests/support/program.h"

#include <doctest/doctest.h>

#include "base/text/text.h"

namespace drop7::testing::program_test {
namespace {

using Words = std::vector<std::string>;

// Returns how many commands it saw.
int check_help_below(Words words) {
  CAPTURE(join(words, " "));
  words.emplace_back("--help");
  const Outcome help = run(words);
  CHECK(help.status == 0);
  CHECK(contains(help.out, "Examples:\n  "));
  CHECK(std::ranges::count(help.out, '\n') < 85);
  int commands = 0;
  bool lists_commands = false;
  for (const std::string& line : split(help.out, "\n")) {
    if (line.front() != ' ') {
      lists_commands = line.ends_with(':') && line != "Options:" && line != "Positionals:" &&
                       line != "Examples:";
    } else if (lists_commands) {
      words.back() = split(line).front();
      commands += check_help_below(words);
    }
  }
  return std::max(commands, 1);
}

TEST_CASE("every command has help with an example") {
  CHECK(check_help_below({"drop7"}) >= 30);
  CHECK_FALSE(contains(run({"drop7", "help", "human"}).out, "inner_width"));
  CHECK(contains(run({"drop7", "--version"}).out, "vector target"));
}

TEST_CASE("a mistyped command line gets one line that names the cause") {
  CHECK(run({"drop7"}).refused("name a command"));
  CHECK(run({"drop7", "paly"}).refused("did you mean 'play'?"));
  CHECK(run({"drop7", "play", "--polcy=best"}).refused("did you mean '--policy'?"));
  CHECK(run({"drop7", "play"}).refused("--policy is required"));
  const auto play_with = [](const std::string& option, const std::string& value) {
    return run({"drop7", "play", "--policy", "fair-d1", "--seeds", "0x01000000:1", option, value});
  };
  CHECK(play_with("--threads", "0").refused("--threads: '0' is not a whole number from 1 to"));
  CHECK(play_with("--threads", "4294967297").refused("--threads"));
  CHECK(play_with("--format", "jsno").refused("did you mean 'json'?"));
  CHECK(play_with("--set", "roughness").refused("NAME=NUMBER"));
  CHECK(play_with("--weights", "two\nlines").refused("two lines"));
  CHECK(play_with("--format", "JSON").status == 0);
  CHECK(play_with("--move-cap", "1_000").status == 0);
}

TEST_CASE("results that cannot be written are a failure") {
  const Outcome full =
      run({"sh", "-c", shell_word(program_path("drop7")) + " --version >/dev/full"});
  CHECK(full.refused("cannot write standard output"));
}

TEST_CASE("a person can play, ask for a hint and replay the game") {
  const TempFolder home;
  std::string replies = "H\r\n9\n\n";
  for (int move = 0; move < 100; ++move) replies += "0\n1\n2\n3\n4\n5\n6\n";
  const Outcome game =
      run(home, {"drop7", "human", "--policy", "fair-d1", "--seed", "0x01000000"}, replies);
  REQUIRE(game.status == 0);
  CHECK(contains(game.out, "<- its choice"));
  CHECK(contains(game.out, "'9' is not a column"));
  const std::size_t ending = game.out.find("Game over. You scored ");
  REQUIRE(ending != std::string::npos);

  const std::string offered(trim(game.out.substr(game.out.find("drop7 replay") + 5)));
  REQUIRE(run(home, {"sh", "-c", shell_word(program_path("drop7")) + ' ' + offered + " --no-luck"})
              .status == 0);
  const std::string score = split(game.out.substr(ending))[4];
  CHECK(contains(home.read("game.html"), "person scored " + score + " points"));
}

TEST_CASE("a replay refuses an impossible game, and does not replace a file unasked") {
  const TempFolder home;
  Words words = {"drop7",   "replay",      "--policy", "fair-d1",
                 "--round", "gauntlet-01", "--out",    "page"};
  home.write("page", "mine");
  CHECK(run(home, words).refused("--overwrite"));
  words.insert(words.end(), {"--overwrite", "--columns", std::string(40, '0')});
  CHECK(run(home, words).refused("column 0 is full"));
  CHECK(home.read("page") == "mine");
}

TEST_CASE("a policy is spelled alike wherever one is taken, an outside program too") {
  const TempFolder home;
  const std::string outside = "timeout_seconds=20 d7p:" + shell_word(program_path("drop7")) +
                              " engine --policy 'fair-d1 roughness=-9'";
  for (const std::string& policy : {outside, std::string("fair-d1 roughness=-9")}) {
    for (Words words :
         {Words{"corpus", "make", "--seeds", "0x01000000:2", "--player", policy + " random=0.1",
                "--out", policy == outside ? "a.d7c" : "b.d7c"},
          Words{"replay", "--policy", "fair-d1", "--versus", policy, "--round", "gauntlet-01",
                "--out", "page", "--overwrite"},
          Words{"human", "--policy", policy},
          Words{"bench", "--policy", policy, "--positions", "2", "--repeats", "1"},
          Words{"train", "value", "--policy", policy, "--batch", "128", "--moves", "128", "--out",
                policy == outside ? "a" : "b"}}) {
      words.insert(words.begin(), "drop7");
      const Outcome outcome = run(home, words, "3\n");
      CHECK_MESSAGE(outcome.status == 0, words[1], outcome.err);
    }
  }
  CHECK(contains(run({"drop7", "help", "policies"}).out, "inner_width: 1 to 7, whole"));
}

}  // namespace
}  // namespace drop7::testing::program_test
