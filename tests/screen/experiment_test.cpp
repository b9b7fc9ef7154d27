#include <doctest/doctest.h>

#include "study/study.h"
#include "tests/support/temp_folder.h"

namespace drop7::experiment_test {

Experiment read_experiment(const fs::path& file) { return read_study(file).screen({}); }

TEST_CASE("an experiment file reads as people save it") {
  const testing::TempFolder folder;
  const Experiment experiment = read_experiment(folder.write(
      "e.toml",
      "\xef\xbb\xbfGames\t= 1_000\r\nLuck = true\r\nbeta = 1.5\r\nquestion = "
      "'''\r\n[Why]\r\n'''\r\nmove-cap = 50\r\n\r\n"
      "[[arm]]\r\nName = \"Café\"\r\npolicy = \"fair-d2\"\r\nweights = \"a b/w.txt\"\r\n"
      "[[arm]]\r\npolicy = \"best\"\r\neffort = \"Quick\"\r\nbeta = 2\r\n[arm.parameters]\r\nx = "
      "-3\r\n"
      "[[CONTRAST]]\r\ncandidate = \"café\"\r\nreference = \"best\""));
  CHECK(experiment.games == 1000);
  CHECK(experiment.design.question == "[Why]");
  CHECK(experiment.design.move_cap == 50);
  CHECK(experiment.judge.value_or(PolicySpec{}).policy == "value");
  REQUIRE(experiment.arms.size() == 2);
  CHECK(experiment.arms[0].policy.weights == folder / "a b/w.txt");
  CHECK(experiment.arms[0].beta == 1.5);
  CHECK(experiment.arms[1].beta == 2);
  CHECK(experiment.arms[1].policy.effort == "quick");
  CHECK(experiment.arms[1].policy.parameters.at("x") == -3);
  CHECK(experiment.design.contrasts.at(0).name == "Café - best");
}

TEST_CASE("a mistaken experiment file gets a message that names the line") {
  const testing::TempFolder folder;
  const auto refuses = [&](const std::string& head, const std::string& tail, const char* message) {
    const auto file = folder.write("e.toml", head + "\n[[arm]]\npolicy = \"a\"\n" + tail);
    CHECK_THROWS_WITH_AS(read_experiment(file), doctest::Contains(message), UserError);
  };
  refuses("games = 4", "wieghts = \"w\"", "line 4: unknown key 'wieghts'; did you mean 'weights'?");
  refuses("games = 4", "Policy = \"b\"", "line 4: 'policy' is given twice");
  refuses("games = 4", "[[arm]]\npolicy = \"a\"", "line 5: two arms are named 'a'");
  refuses("games = 4", "[[contrast]]\ncandidate = \"b\"\nreference = \"a\"",
          "line 5: no arm is named 'b'");
  refuses("games = 4", "[[contrast]]\ncandidate = [\"a\", \"a\"]\nreference = \"a\"",
          "line 4: a contrast takes");
  refuses("games = 4", "[contrast]", "line 4: begin each contrast with the line [[contrast]]");
  refuses("games = 4", "beta = 1", "line 4: 'beta' needs luck = true");
  refuses("games = 4", "blend = nan", "line 4:");
  refuses("games = 4\nsequential = true", "", "line 2: a sequential screen takes exactly one");
  refuses("games = 4\nseeds = \"1:4\"", "", "line 1: give 'seeds' or 'games', not both");
  refuses("games = 1e12", "", "line 1: 1,000,000,000,000 seeds are too many");
  refuses("seeds = \"0xffffffff:2\"", "", "line 1: the seed range 0xffffffff:2 runs past");
  refuses("seeds = 0x10:2", "", "line 1:");
  refuses("version = 2", "", "line 1: version 2 is newer");
  refuses("", "", "give seeds");
  std::string key = "a";
  for (int part = 0; part < 40'000; ++part) key += part % 2 == 0 ? ".a" : ".'='";
  refuses("name = \"\"\"a\"\"\"\"", key + " = 1", "line 4: a key has too many dotted parts");
  refuses("games = 4", "[" + key + "]", "line 4: a key has too many dotted parts");
}

}  // namespace drop7::experiment_test
