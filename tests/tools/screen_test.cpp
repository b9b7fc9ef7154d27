#include <doctest/doctest.h>

#include <csignal>

#include "screen/records/run_files.h"
#include "tests/support/engine_script.h"
#include "tests/support/golden.h"
#include "tests/support/program.h"

namespace drop7::testing::screen_test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr const char* kExperiment = R"(seeds = "0x01550000:120"
judge = "fair"
move_cap = 30
resamples = 500
[[arm]]
policy = "fair-d2s3"
[[arm]]
policy = "fair-d1s7"
[[contrast]]
candidate = "fair-d2s3"
reference = "fair-d1s7"
)";

Words screen(const std::string& out, const Words& more = {}, Words words = {}) {
  words.insert(words.end(), {program_path("drop7"), "screen", "e.toml", "--out", out});
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

// Every game and every bound, without the timings.
std::string findings(const fs::path& folder) {
  const RunFiles files = read_run_files(folder);
  Run stored = parse_run(files);
  for (ArmGames& arm : stored.arms) {
    for (GameRecord& game : arm.games) game.wall_seconds = 0;
  }
  const Node contrast = parse_json(files.result).at("contrasts").items().at(0);
  return artifact_json(Node::table(), 0, stored.arms) + to_json(contrast.at("raw")) +
         to_json(contrast.at("adjusted"));
}

struct Home : TempFolder {
  Home() { write("e.toml", kExperiment); }

  void check_matches_unbroken_run(const std::string& out) const {
    static const std::string expected = [] {
      const Home home;
      REQUIRE(run(home, screen("one", {"--threads", "1"})).status == 0);
      return findings(home / "one");
    }();
    CHECK((findings(*this / out) == expected));
  }
};

std::uintmax_t size_of(const fs::path& file) { return fs::exists(file) ? fs::file_size(file) : 0; }

}  // namespace

TEST_CASE("eight threads and merged shards give the games and bounds of one thread") {
  const Home home;
  REQUIRE(run(home, screen("eight", {"--threads", "8"})).status == 0);
  home.check_matches_unbroken_run("eight");

  Process first(home, screen("shards", {"--shard", "1/2"}));
  REQUIRE(run(home, screen("shards", {"--shard", "2/2"})).status == 0);
  REQUIRE(first.wait().status == 0);
  REQUIRE(run(home, {"drop7", "merge", "shards"}).status == 0);
  home.check_matches_unbroken_run("shards");

  CHECK(run(home, {"drop7", "publish", "shards", "--out", "out", "--dry-run"}).status == 0);
  CHECK_FALSE(fs::exists(home / "out"));
  CHECK(run(home, {"drop7", "publish", "shards", "--out", "out"}).status == 0);
  CHECK(
      run(home, {"env", "--chdir=out", "sha256sum", "--check", "--strict", "SHA256SUMS"}).status ==
      0);
  CHECK(run(home, {"drop7", "verify", "out"}).status == 0);
  home.write("out/result.json", home.read("out/result.json") + " ");
  CHECK(run(home, {"drop7", "verify", "out"}).status == 1);
  CHECK(contains(run(home, {"drop7", "register", "--verify"}).out, "Every verdict follows"));
  CHECK(run(home, {"drop7", "pool", "1", "shards"}).refused("shares seeds"));
}

TEST_CASE("four MPI ranks give the games and bounds of one thread") {
  const Home home;
  const Words mpirun = mpirun_words(4);
  const Outcome outcome = run(home, screen("ranks", {}, mpirun));

  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(contains(outcome.out, "Plan "));
  CHECK(outcome.out.find("Plan ") == outcome.out.rfind("Plan "));
  home.check_matches_unbroken_run("ranks");

  const Words rollout = split(
      "rollout --board 0000000000000070000147000191146078899838888888888 --next 3 --rise 5 "
      "--horizon 2 --precision 1000");
  Words spread = mpirun;
  Words alone = {program_path("drop7")};
  alone.insert(alone.end(), rollout.begin(), rollout.end());
  spread.insert(spread.end(), alone.begin(), alone.end());
  const Outcome expected = run(home, alone);
  REQUIRE_MESSAGE(expected.status == 0, expected.err);
  CHECK(run(home, spread).out == expected.out);

  // Each rank's engine plays the column of that rank's number.
  home.write("e.toml", "games = 4\n[[arm]]\npolicy = '" +
                           engine_script("echo bestmove $OMPI_COMM_WORLD_RANK") + "'");
  CHECK(contains(run(home, screen("mixed", {}, mpirun)).err, "is not the player"));
  CHECK_FALSE(fs::exists(home / "mixed" / kOpeningFile));
}

TEST_CASE("a screen that meets a full disk, three kills and an interrupt ends as an unbroken one") {
  const Home home;
  const fs::path journal = home / "run" / kJournalFile;
  const Outcome full = run(home, screen("run", {}, {"prlimit", "--fsize=20000"}));
  CHECK(full.status == 2);
  CHECK(contains(full.err, kJournalFile));
  for (const int signal : {SIGKILL, SIGKILL, SIGKILL, SIGINT}) {
    const std::uintmax_t before = size_of(journal);
    Process process(home, screen("run", {"--threads", "1"}));
    REQUIRE(eventually(
        [&] { return size_of(journal) > before || fs::exists(home / "run" / kResultFile); }));
    process.signal(signal);
    const int status = process.wait().status;
    CHECK((status == 128 + signal || fs::exists(home / "run" / kResultFile)));
  }
  const Outcome last = run(home, screen("run", {"--threads", "3"}));
  CHECK(last.status == 0);
  CHECK(contains(last.out, ", fresh"));
  home.check_matches_unbroken_run("run");
}

TEST_CASE("play prints the published games, and its seeds then count as read") {
  const Home home;
  const Outcome csv = run(home, {"drop7", "play", "--policy", "fair-d3s7", "--seeds",
                                 "0xa52f2580:1", "--format", "csv"});
  CHECK(csv.out ==
        "seed,score,moves,cleared,revealed,max_chain,censored,forfeited\n0xa52f2580,200369,60,113,"
        "63,9,0,0\n");
  const Outcome lucky = run(home, {"drop7", "play", "--policy", "value-direct", "--seeds",
                                   "0x01550000:2", "--luck", "--format", "csv"});
  CHECK(contains(lucky.out, ",adjusted_score\n"));
  CHECK(contains(run(home, screen("run")).out, "0x01550000:2 was read before, by play"));
}

TEST_CASE("the built-in judge takes most of the variance away") {
  const Outcome played = run({"drop7", "play", "--policy", "value-direct", "--seeds",
                              "0x01560000:60", "--luck", "--format", "json"});
  const Node summary = parse_json(played.out).at("summary");
  CHECK(summary.at("adjusted").at("sd").real() < summary.at("raw").at("sd").real() / 2);
}

TEST_CASE("compare prints the golden contrast") {
  const Outcome outcome =
      run({"drop7", "compare", source_path("tests/golden/contrast-games.json"), "--candidate",
           "fair-d2s7", "--reference", "fair-d1s7", "--format", "json"});
  CHECK(parse_json(outcome.out).at("bootstrap_lower").real() == 40305.496);
  CHECK(parse_json(outcome.out).at("gate").boolean());
}

TEST_CASE("a pilot and a fit of beta each read a fresh tuning lease") {
  const Home home;
  CHECK(
      contains(run(home, {"drop7", "plan", "e.toml", "--effect", "500", "--pilot-games", "8"}).out,
               " is cheaper"));
  CHECK(run(home, {"drop7", "fit-beta", "--policy", "fair-d1", "--games", "9"}).status == 0);
  const std::string leases = run(home, {"drop7", "seeds"}).out;
  CHECK((contains(leases, ":8  tuning") && contains(leases, ":9  tuning")));
}

TEST_CASE("bad input to play and screen gets one line, before any game") {
  const Home home;
  const auto play = [&](const std::string& policy, const std::string& seeds) {
    return run(home, {"drop7", "play", "--policy", policy, "--seeds", seeds, "--format", "csv"});
  };
  CHECK(play("fiar-d1", "1:1").refused("unknown policy"));
  CHECK(play("fair-d1", "0xffffffff:2").refused("runs past"));
  CHECK(play("fair-d1", "0:4000000000").refused("too many"));
  CHECK(run(home, screen("e.toml/run")).refused("e.toml"));
  home.write("e.toml",
             std::string(kExperiment) + "[[arm]]\npolicy = \"value-d1\"\nweights = \"absent.d7n\"");
  CHECK(run(home, screen("run")).refused("absent.d7n"));
  CHECK_FALSE(fs::exists(home / "run"));
}

}  // namespace drop7::testing::screen_test
