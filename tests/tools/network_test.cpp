#include "nnue/value/network.h"

#include <doctest/doctest.h>

#include <cmath>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/document.h"
#include "base/text/text.h"
#include "tests/support/golden.h"
#include "tests/support/program.h"

namespace drop7::testing::network_test {

TEST_CASE("network info shows a file's shape and history, and refuses other files") {
  const TempFolder home;
  write_file(home / "a.d7n", network_bytes(ValueNetwork({192, 48}),
                                           {99, {{0x01000000, 5}}, "first\nsecond\x1b[2J\n"}));
  const auto info_of = [&](const std::string& file) {
    return parse_json(run(home, {"drop7", "network", "info", file, "--format", "json"}).out);
  };
  const Node info = info_of("a.d7n");
  CHECK(info.at("width").integer() == 192);
  CHECK(info.at("moves_trained").integer() == 99);
  CHECK(info.at("sha256").text() == sha256_of_file(home / "a.d7n"));
  CHECK(info.at("runs").items().size() == 2);
  CHECK(contains(run(home, {"drop7", "network", "info", "a.d7n"}).out, "second\\u001b[2J"));
  CHECK(info_of(source_path("tests/formats/survival-v1.d7n")).at("kind").text() == "survival");

  CHECK(contains(run(home, {"drop7", "network", "info"}).out, load_network({})->sha256));
  CHECK(run(home, {"drop7", "network", "info", source_path("tests/formats/tables-v1.d7t")})
            .refused("not a network"));
}

TEST_CASE("a run that took its shape from a file resumes by the same command, without the file") {
  const TempFolder home;
  write_file(home / "start.d7n", network_bytes(ValueNetwork({64, 16}), {}));
  const auto train = [&](std::initializer_list<std::string> more) {
    std::vector<std::string> words = {
        "drop7",   "train", "value",  "--init-from", "start.d7n",     "--out",     "run",
        "--batch", "128",   "--pool", "0",           "--seeds-start", "0x01000000"};
    words.insert(words.end(), more);
    return run(home, words);
  };
  REQUIRE(train({"--moves", "128"}).status == 0);
  std::filesystem::remove(home / "start.d7n");
  REQUIRE(train({"--moves", "256", "--resume"}).status == 0);
  const NetworkFile<ValueNetwork> trained = read_network<ValueNetwork>(home / "run/final.d7n");
  CHECK(trained.network.shape().width == 64);
  CHECK(trained.history.moves == 256);
}

TEST_CASE("a run with only a time chooses its stages, and keeps what it is given") {
  const TempFolder home;
  const auto recipe_of = [&](const std::string& line) {
    REQUIRE(run(home, split("drop7 train value --wall-seconds 0.2 " + line)).status == 0);
    const auto file = read_network<ValueNetwork>(home / split(line).back() / "final.d7n");
    CHECK(file.network.shape().predicts_error == contains(file.history.recipe, "--search-share"));
    return file.history.recipe;
  };
  const std::string alone = recipe_of("--out alone");
  CHECK((contains(alone, "--search-share") && contains(alone, "--inputs")));
  CHECK(contains(recipe_of("--resume --out alone"), "--search-share"));
  const std::string given =
      recipe_of("--width 64 --inputs basic --batch 256 --search-share 0.125 --out given");
  for (const char* setting : {"--width 64 ", "--batch 256 ", "--search-share 0.125 "})
    CHECK(contains(given, setting));
  CHECK_FALSE(contains(given, "--inputs"));
  for (const char* line : {"--search-share 0 --out none", "--moves 1e9 --out paused"})
    CHECK_FALSE(contains(recipe_of(line), "--search-share"));
}

TEST_CASE("a stored run on labels goes on, and its held-out error is the one that info shows") {
  const TempFolder home;
  const std::string labels = source_path("tests/formats/labels-v1.d7l");
  const auto train = [&](const std::string& more) {
    std::vector<std::string> words = split(
        "drop7 train value --format json --batch 128 --decay-share "
        "0.001 --epochs 2 " +
        more);
    words.insert(words.end(),
                 {"--labels", labels, "--init-from", source_path("tests/formats/value-v1.d7n")});
    return parse_json(run(home, words).out);
  };
  std::filesystem::create_directory(home / "stored");
  std::filesystem::copy(source_path("tests/formats/labels-checkpoint-v2.d7n"),
                        home / "stored/checkpoint.d7n");
  const Node whole = train("--out whole");
  CHECK(train("--resume --out stored").at("final").at("sha256").text() ==
        whole.at("final").at("sha256").text());
  const Node info = parse_json(
      run(home, {"drop7", "network", "info", "whole", "--labels", labels, "--format", "json"}).out);
  CHECK(std::abs(info.at("held_out_error").real() - whole.at("held_out_error").real()) <= 0.5);
  CHECK(contains(home.read("whole/report.html"), "Held-out error"));
}

}  // namespace drop7::testing::network_test
