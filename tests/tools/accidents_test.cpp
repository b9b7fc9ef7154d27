#include <doctest/doctest.h>
#include <sched.h>

#include <csignal>
#include <thread>

#include "tests/support/engine_script.h"
#include "tests/support/screen_fixture.h"

namespace drop7::accidents_test {
namespace {

using testing::contains;
using testing::eventually;
using testing::Process;
using testing::run;
using testing::TempFolder;
namespace fs = std::filesystem;

const std::string kTrain = " train tables --seeds-start 0x01000000 --seeds-count 1e6 --threads 1 ";

TEST_CASE("a batch queue's warning or a lost terminal stops training with a checkpoint") {
  for (const int signal : {SIGUSR1, SIGHUP, SIGXCPU}) {
    const TempFolder home;
    Process training(home, split("drop7" + kTrain + "--layout cols --moves 1e12 --out run"));
    REQUIRE(eventually([&] { return fs::exists(home / "run/progress.jsonl"); }));
    training.signal(signal);
    CHECK(training.wait().status == 128 + signal);
    CHECK(fs::exists(home / "run/checkpoint.d7t"));
  }
}

TEST_CASE("training under a limit on its address space stops with a checkpoint") {
  const TempFolder home;
  const auto outcome = run(home, split("prlimit --as=200000000 " + testing::program_path("drop7") +
                                       kTrain + "--layout wide --epsilon 1 --moves 1e9 --out run"));
  CHECK_MESSAGE(contains(outcome.out, "the memory limit is near"), outcome.err);
  CHECK(fs::exists(home / "run/checkpoint.d7t"));
}

TEST_CASE("a suspension longer than an engine's time limit forfeits nothing") {
  const TempFolder home;
  const std::string engine =
      testing::engine_script(": >asked; until [ -e woken ]; do sleep 0.02; done; echo bestmove 3");
  Process play(home, {"drop7", "play", "--seeds", "0x01000000:1", "--move-cap", "1", "--policy",
                      "timeout_seconds=2 " + engine});
  REQUIRE(eventually([&] { return fs::exists(home / "asked"); }));
  play.signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(2100));
  home.write("woken", "");
  play.signal(SIGCONT);
  CHECK(play.wait().status == 0);
}

TEST_CASE("a rank that is bound to less than its share of the cores says so") {
  const TempFolder home;
  home.write("e.toml", "games = 1\n[[arm]]\npolicy = 'fair-d1'");
  const std::string core = std::to_string(sched_getcpu());
  const auto outcome =
      run(home, {"env", "OMPI_COMM_WORLD_RANK=0", "taskset", "-c", core,
                 testing::program_path("drop7"), "screen", "e.toml", "--out", "run"});
  CHECK(contains(outcome.err, "--bind-to none") == (std::thread::hardware_concurrency() > 1));
}

TEST_CASE("compare says that its scores are adjusted, censored or from a stopped test") {
  const TempFolder home;
  home.write("e.toml", "games = 400\nsequential = true\neffect = 0.5\nluck = true\nmove_cap = 30" +
                           testing::kTwoArms);
  REQUIRE(run(home, split("drop7 screen e.toml --out run")).status == 0);
  const std::string text =
      run(home, split("drop7 compare run/games.json --candidate good --reference bad --adjusted"))
          .out;
  for (const char* caution : {"luck-adjusted", "censored", "sequential"})
    CHECK_MESSAGE(contains(text, caution), text);
}

TEST_CASE("an outside engine's time is taken by the clock") {
  const std::string text = run({"drop7", "play", "--seeds", "0x01000000:1", "--move-cap", "3",
                                "--policy", testing::engine_script("sleep 0.005; echo bestmove 3")})
                               .out;
  CHECK(parse_real(split(text, " \n").back()).value_or(0) >= 5);
}

TEST_CASE("work that would read seeds is refused if the ledger cannot be opened") {
  const TempFolder home;
  home.write(".local", "not a folder");
  const std::string seeds = " --seeds 0x01000000:8";
  for (const std::string& line :
       {"play --policy greedy" + seeds, "fit-beta --policy greedy" + seeds,
        "review --policy greedy" + seeds, "label --out o" + seeds, "corpus make --out o" + seeds,
        "export --policy greedy --out o" + seeds, "suite --out o" + seeds,
        "tune --policy fair-d1 --parameter solid_cells --games 8 --iterations 1 --out o" + seeds,
        kTrain + "--layout cols --moves 100 --out o"}) {
    const auto outcome = run(home, split("drop7 " + line));
    CHECK_MESSAGE((outcome.status == 2 && contains(outcome.err, "--ledger :memory:")), line);
    CHECK_FALSE(fs::exists(home / "o"));
  }
  CHECK(run(home, split("drop7 play --policy greedy --ledger :memory:" + seeds)).status == 0);
}

TEST_CASE("a screen too large for its memory is refused before any game") {
  const TempFolder home;
  home.write("e.toml", "games = 500_000\n[[arm]]\npolicy = 'fair-d1'");
  CHECK(run(home, {"prlimit", "--as=400000000", testing::program_path("drop7"), "screen", "e.toml",
                   "--out", "run"})
            .refused("of memory"));
  CHECK_FALSE(fs::exists(home / "run"));
}

}  // namespace
}  // namespace drop7::accidents_test
