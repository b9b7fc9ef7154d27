#include <doctest/doctest.h>

#include <csignal>

#include "base/files/file.h"
#include "base/text/text.h"
#include "tests/support/golden.h"
#include "tests/support/program.h"

namespace drop7::testing {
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
  CHECK(run(home, train("--moves 1 --resume")).refused("resume it with the same options"));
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

}  // namespace
}  // namespace drop7::testing
