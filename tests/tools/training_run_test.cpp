#include <doctest/doctest.h>

#include <csignal>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/document.h"
#include "base/text/text.h"
#include "tests/support/golden.h"
#include "tests/support/program.h"

namespace drop7::testing::training_run_test {
namespace {

std::vector<std::string> train(const std::string& more) {
  return split(
      "drop7 train tables --layout cols --seeds-start 0x01000000 --seeds-count 1_000 --threads 1 "
      "--out run " +
      more);
}

TEST_CASE("SIGINT leaves a checkpoint and a report, and the run goes on from there") {
  const TempFolder home;
  Process first(home,
                train("--moves 1e12 --validate-every 2000 --validate-games 4 --validate-depth 1"));
  REQUIRE(eventually([&] { return std::filesystem::exists(home / "run/best.d7t"); }));
  CHECK(run(home, train("--moves 1 --resume")).refused("another run is using"));
  first.signal(SIGINT);
  const Outcome interrupted = first.wait();
  CHECK(interrupted.status == 128 + SIGINT);
  CHECK(interrupted.out.starts_with("Stopped after"));
  CHECK(contains(home.read("run/report.html"), "it was interrupted"));

  CHECK(run(home, train("--moves 1")).refused("add --resume"));
  CHECK(run(home, train("--moves 1 --resume --validate-depth 2"))
            .refused("resume it with the same options"));
  const Outcome resumed =
      run(home, train("--moves 1 --resume --validate-games 4 --validate-depth 1 --format json"));
  CHECK(resumed.status == 0);
  CHECK(contains(resumed.out, "\"finished\": true"));
}

TEST_CASE("a run validates only if asked") {
  const TempFolder home;
  CHECK(run(home, train("--games 5")).status == 0);
  CHECK(std::filesystem::exists(home / "run/final.d7t"));
  CHECK_FALSE(std::filesystem::exists(home / "run/best.d7t"));
}

TEST_CASE("the survival trainer stops at a STOP file and goes on, with a log and a report") {
  const TempFolder home;
  home.write("c.d7c", read_file(source_path("tests/formats/corpus-v1.d7c")));
  const auto fit = [&](const std::string& more) {
    return run(home, split("drop7 train survival --corpus c.d7c --batch 128 --out " + more));
  };
  std::filesystem::create_directory(home / "run");
  home.write("run/STOP", "");
  CHECK(fit("run").out.starts_with("Stopped after"));
  CHECK_FALSE(std::filesystem::exists(home / "run/fit.json"));
  CHECK(fit("run --resume").status == 0);
  CHECK(fit("whole").status == 0);
  CHECK(home.read("run/fit.json") == home.read("whole/fit.json"));
  CHECK(contains(home.read("run/report.html"), "survival network"));

  home.write("fit.json", "mine");
  CHECK(fit(".").refused("fit.json already exists"));
}

const std::string kSmall = " --batch 256 --pool 128 --move-cap 8 --width 64 ";

Outcome drop7(const TempFolder& home, const std::string& line) {
  return run(home, split("drop7 " + line));
}

TEST_CASE("a paused run goes on from its folder alone, or by the same line, to the same network") {
  const TempFolder home;
  const std::string value = "train value --moves 4096 --learning-rate 0.002" + kSmall;
  REQUIRE(drop7(home, value + "--out whole").status == 0);
  for (const char* folder : {"a", "b"}) {
    std::filesystem::create_directory(home / folder);
    home.write(std::string(folder) + "/STOP", "");
    CHECK(drop7(home, value + "--continue --out " + folder).status == 75);
  }
  CHECK(drop7(home, "train tables --resume --out a").refused("another kind of run"));
  CHECK(drop7(home, "train value --resume --out a").status == 0);
  CHECK(drop7(home, value + "--continue --out b").status == 0);
  CHECK(drop7(home, "train value --settings whole --out like").status == 0);
  home.write("s.toml",
             "\xef\xbb\xbfMoves = 4_096\r\nlearning_rate = 2e-3\r\nbatch = 256\r\nwidth = 128\r\n");
  CHECK(drop7(home, "train value --settings s.toml --pool 128 --move-cap 8 --width 64 --out typed")
            .status == 0);
  for (const std::string folder : {"a", "b", "like", "typed"})
    CHECK(home.read(folder + "/final.d7n") == home.read("whole/final.d7n"));

  home.write("s.toml", "experiment_id = ''\nmoves = 'many'");
  CHECK(drop7(home, "train value --settings s.toml --out c").refused("'many'"));
  home.write("s.toml", "\nwidht = 64");
  CHECK(drop7(home, "train value --settings s.toml --out c").refused("line 2"));
  for (const char* fact : {"drop7 train value --resume --out a", "--decay-share", "0.002",
                           " cores, ", "Learning rate"})
    CHECK_MESSAGE(contains(home.read("a/report.html"), fact), fact);
}

TEST_CASE("a budget that is given at a resume leaves the others") {
  const TempFolder home;
  REQUIRE(run(home, train("--games 1e9 --wall-seconds 0.01 --alpha 0.5")).status == 0);
  CHECK(contains(drop7(home, "train tables --resume --out run --moves 1e9").out, "the time is up"));
  CHECK(contains(
      drop7(home, "train tables --resume --out run --moves 200000 --wall-seconds none").out,
      "the move budget is spent"));
  CHECK(contains(drop7(home, "tables info run").out, sha256_of_file(home / "run/final.d7t")));
}

TEST_CASE("a sweep trains each replicate on its own seeds, screens them, and resumes") {
  const TempFolder home;
  const auto sweep = [&](const std::string& grid) {
    home.write("s.toml",
               "train = 'value'\nreplicates = 2\n[settings]\nmoves = 1024\nbatch = 256\npool = "
               "0\nmove_cap = 4\n[grid]\n" +
                   grid +
                   "\n[screen]\ngames = 8\npolicy = 'value-direct'\nreference = 'fair-d1'\nluck = "
                   "false\n");
    return drop7(home, "sweep s.toml --out s --format json");
  };
  CHECK(sweep("lambda = [0.5, 7]").refused("--lambda"));
  CHECK_FALSE(std::filesystem::exists(home / "s"));
  const Outcome first = sweep("lambda = [0.1, 0.9]");
  REQUIRE_MESSAGE(first.status == 0, first.err);
  const Node result = parse_json(first.out);
  CHECK(result.at("fresh").boolean());
  const Node& second = result.at("recipes").items().at(1);
  CHECK(second.at("settings").text() == "lambda=0.9");
  const Node contrast = parse_json(
      drop7(home, "compare s/screen --candidate 2-1 --reference reference --format json").out);
  CHECK(second.at("replicates").items().at(0).real() ==
        doctest::Approx(contrast.at("mean").real()));
  CHECK(home.read("s/2-1/final.d7n") != home.read("s/2-2/final.d7n"));
  CHECK(sweep("lambda = [0.1, 0.9]").out == first.out);
  CHECK(sweep("lambda = [0.1, 0.8]").refused("lambda has changed"));

  CHECK(drop7(home, "report s/1-1 s/2-1 --out both.html").status == 0);
  CHECK(contains(home.read("both.html"), ">lambda 0.9<"));
  CHECK(drop7(home, "report s/1-1 s/2-1").refused("--out"));
}

TEST_CASE("tables that are saved while many threads train are whole, and named in the log") {
  const TempFolder home;
  const Outcome outcome =
      drop7(home,
            "train tables --layout rows,cols --seeds-start 0x01000000 --seeds-count 1e5 --moves "
            "60000 --threads 4 --validate-every 20000 --validate-games 4 --validate-depth 1 "
            "--checkpoint-every 5000 --out run --format json");
  REQUIRE(outcome.status == 0);
  const std::string frozen = parse_json(outcome.out).at("best").at("sha256").text();
  CHECK(contains(drop7(home, "tables info run").out, frozen));
  CHECK(contains(home.read("run/progress.jsonl"), frozen));
}

}  // namespace
}  // namespace drop7::testing::training_run_test
