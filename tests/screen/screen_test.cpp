#include <doctest/doctest.h>
#include <fmt/format.h>

#include "base/files/file.h"
#include "checks/check.h"
#include "play/journal.h"
#include "play/runner.h"
#include "screen/records/pool.h"
#include "screen/records/register.h"
#include "screen/report.h"
#include "search/registry.h"
#include "stats/summary.h"
#include "study/run.h"
#include "tests/support/golden.h"
#include "tests/support/screen_fixture.h"

namespace drop7::screen_test {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;
using testing::contains;
using testing::kTwoArms;
using testing::Lab;
using testing::on_seeds;

const std::string kGiven = "seeds = \"0x01510000:12\"" + kTwoArms;

// Plays as fair-d1s1, claims to have been trained, and can be told to always answer column 0.
class TrainedPolicy final : public Policy {
 public:
  explicit TrainedPolicy(bool faulty) : faulty_(faulty) {}
  Decision decide_among(const Position& position, ColumnSet allowed) const override {
    return faulty_ ? Decision{0} : inner_->decide_among(position, allowed);
  }
  PolicyInfo info() const override { return {"trained", "", {{kFirstAllocatedSeed, 0x40000000}}}; }

 private:
  bool faulty_;
  std::shared_ptr<const Policy> inner_ = make_policy({"fair-d1s1"});
};

std::string arm_of_test_policy(const std::string& name) {
  [[maybe_unused]] static const bool registered = [] {
    register_policy(
        {"trained", {}, [](const PolicySpec&) { return std::make_shared<TrainedPolicy>(false); }});
    register_policy(
        {"faulty", {}, [](const PolicySpec&) { return std::make_shared<TrainedPolicy>(true); }});
    return true;
  }();
  return "\n[[arm]]\npolicy = \"" + name + "\"\n";
}

std::string games_of(const Run& run) {
  std::string rows;
  for (const ArmGames& arm : run.arms) {
    for (const GameRecord& game : arm.games) rows += csv_row(game, arm.beta.has_value());
  }
  return rows;
}

}  // namespace

TEST_CASE("a block is fresh once, and only fresh evidence adopts a candidate") {
  const Lab lab;
  const Run first = lab.screen("games = 30" + kTwoArms, "first");
  CHECK(is_allocatable(first.plan.seeds));
  CHECK(first.opening.fresh());
  CHECK_FALSE(first.opening.checks.empty());
  CHECK(analyse(first).contrasts.at(0).obstacle.empty());
  CHECK(lab.screen("games = 30" + kTwoArms, "first").opening.fresh());  // resumed, not replayed
  CHECK_FALSE(lab.screen("games = 30" + kTwoArms, "second").plan.seeds.overlaps(first.plan.seeds));

  const Run replay = lab.screen(on_seeds(first.plan.seeds) + kTwoArms, "replay");
  CHECK(games_of(replay) == games_of(first));
  CHECK(analyse(replay).contrasts.at(0).obstacle == "the seeds are not fresh");
  CHECK(contains(screen_text(replay, analyse(replay)), "NOT FRESH"));
  CHECK_FALSE(lab.screen("seeds = \"0xa52f2580:1\"" + kTwoArms, "published").opening.fresh());
}

TEST_CASE("seeds that a model was trained on are never fresh, whatever the ledger knows") {
  const Lab lab;
  const std::string arm = arm_of_test_policy("trained");
  CHECK(lab.screen("games = 2" + arm, "leased").plan.seeds.start ==
        kFirstAllocatedSeed + 0x40000000);
  CHECK(contains(lab.screen("seeds = \"0x50000063:1\"" + arm, "given").opening.read_before.at(0),
                 "the model of 'trained' was trained"));
}

TEST_CASE("the built-in network's seeds count as read, even where it does not play") {
  const std::vector<SeedRange> read = load_leaf({"value"}).info.seeds_read;
  for (const SeedRange& seeds : read) CHECK(seeds.end() <= kFirstAllocatedSeed);
  CHECK_FALSE(
      Lab()
          .screen("seeds = \"" + to_text(SeedRange{read.at(0).start, 1}) + '"' + kTwoArms, "run")
          .opening.fresh());
}

TEST_CASE("a screen that fails a gate, or is refused, takes no seeds") {
  const Lab lab;
  CHECK_THROWS_AS(lab.start("seeds = \"0x01510000:12\"" + arm_of_test_policy("faulty"), "run"),
                  CheckFailure);
  CHECK_THROWS_AS(lab.start("games = 12" + arm_of_test_policy("faulty"), "run"), CheckFailure);
  CHECK_FALSE(fs::exists(lab / "run"));
  lab.write("taken/games.json", "mine");
  CHECK_THROWS_WITH(lab.start("games = 12" + kTwoArms, "taken"), Contains("is there already"));
  CHECK(Ledger(lab.ledger()).leases().empty());
  CHECK(lab.screen(kGiven, "run").opening.fresh());
}

TEST_CASE("a changed plan or model is refused, and so are someone else's results") {
  const Lab lab;
  const std::string arm = "[[arm]]\npolicy = \"fair-d1\"\nweights = \"w\"";
  lab.write("w", "roughness 1");
  lab.start(kGiven + arm, "run");
  const std::string games = lab.read("run/games.json");
  CHECK_THROWS_WITH(lab.start("move_cap = 9\n" + kGiven + arm, "run"),
                    Contains("move_cap has changed"));
  lab.write("w", "roughness 2");
  CHECK_THROWS_WITH(lab.start(kGiven + arm, "run"),
                    Contains("arm[2].policy.name has changed from \"fair-d1s7 [model="));
  CHECK(lab.read("run/games.json") == games);

  lab.write("result.json", "mine");
  CHECK_THROWS_WITH(lab.start(kGiven, "."), Contains("is there already"));
  CHECK(lab.read("result.json") == "mine");
}

TEST_CASE("a torn or damaged journal costs only its own games") {
  const Lab lab;
  const Run whole = lab.screen("judge = \"fair\"\n" + kGiven, "run");
  std::string journal = lab.read("run/games.journal");
  journal.resize(journal.size() / 2);
  journal[journal.find("\"score\": ") + 9] ^= 1;
  lab.write("run/games.journal", journal);
  fs::remove(lab / "run" / kResultFile);
  const ArmGame kept = read_journal(lab / "run/games.journal").entries.at(0);

  const Run resumed = lab.screen("judge = \"fair\"\n" + kGiven, "run");
  CHECK(games_of(resumed) == games_of(whole));
  CHECK(read_journal(lab / "run/games.journal").entries.size() == 24);
  CHECK(resumed.arms[kept.arm].games[kept.game.seed & 0xff].wall_seconds == kept.game.wall_seconds);
}

TEST_CASE("no games, one game and an arm against itself give valid results and no winner") {
  const Lab lab;
  const std::string itself = R"(
judge = "fair"
[[arm]]
policy = "fair-d1"
[[contrast]]
candidate = "fair-d1"
reference = "fair-d1")";
  int count = 0;
  for (const std::string& experiment :
       {"games = 0" + kTwoArms, "games = 1" + kTwoArms, "games = 4" + itself,
        "sequential = true\ngames = 1" + kTwoArms}) {
    const std::string out = std::to_string(++count);
    CHECK_FALSE(contains(lab.start(experiment, out), "nan"));
    const RunFiles files = read_run_files(lab / out);
    CHECK_NOTHROW(recompute(parse_run(files), files));
    const Node contrast = parse_json(files.result).at("contrasts").items().at(0);
    CHECK(contrast.at("verdict").text() == "inconclusive");
    CHECK_FALSE(contrast.at("adopted").boolean());
  }
}

TEST_CASE("a sequential screen stops at the same games on any number of threads") {
  const Lab lab;
  const std::string plan = "sequential = true\neffect = 0.2\nseeds = \"0x01520000:2000\"";
  Run run = lab.screen(plan + kTwoArms, "one", 1);
  CHECK(games_of(lab.screen(plan + kTwoArms, "six", 6)) == games_of(run));
  const Result result = analyse(run);
  REQUIRE(result.stages.size() == 2);
  CHECK(result.stages[1].counted.start == 0x01520000 + 1000);
  CHECK(run.arms[0].games.size() == result.stages[0].test.games() + result.stages[1].test.games());
  CHECK(run.arms[0].games.size() < 200);
  CHECK(result.biased());
  CHECK(result.contrasts[0].obstacle.empty());
  CHECK_THROWS_WITH(pool({run}, ""), Contains("sequential"));
  CHECK_THROWS_WITH(lab.start(plan + kTwoArms, "shards", Shard{1, 2}),
                    Contains("cannot be sharded"));
  run.arms[1].games.pop_back();
  CHECK_THROWS_WITH(analyse(run), Contains("a game is missing"));

  const std::string reversed =
      kTwoArms.substr(0, kTwoArms.find("candidate")) + "candidate = \"bad\"\nreference = \"good\"";
  const Result lost = analyse(lab.screen(plan + reversed, "reversed"));
  CHECK(lost.stages.size() == 1);
  CHECK(lost.contrasts[0].obstacle == "the short stage failed");
  CHECK(analyse(lab.screen("sequential = true\ngames = 20" + kTwoArms, "capped"))
            .contrasts[0]
            .obstacle == "the short stage was inconclusive");
}

TEST_CASE("shards share a fresh block, and a merge refuses gaps, overlaps and mixed plans") {
  const Lab lab;
  const std::string plan = "games = 10" + kTwoArms;
  const auto merge = [&](const std::vector<std::string>& names) {
    std::vector<fs::path> folders;
    folders.reserve(names.size());
    for (const std::string& name : names) folders.push_back(lab / name);
    merge_shards(folders, lab / "a", lab.ledger(), 1);
  };
  lab.start(plan, "a", parse_shard("1/3"));
  lab.start(plan, "a", parse_shard("0/3"));
  lab.start(plan, "b", parse_shard("2/3"));
  lab.start("move_cap = 9\n" + plan, "other", parse_shard("2/3"));
  CHECK_THROWS_WITH(merge({"a"}), doctest::Contains("shard 2/3 is missing"));
  CHECK_THROWS_WITH(merge({"a", "b", "b"}), Contains("overlap"));
  CHECK_THROWS_WITH(merge({"a", "other"}), Contains("different plans"));
  const fs::path journal = lab / "b/shard-2-of-3" / kJournalFile;
  fs::resize_file(journal, fs::file_size(journal) - 1);
  CHECK_THROWS_WITH(merge({"a", "b"}), Contains("shard 2/3 is unfinished"));

  lab.start(plan, "b", parse_shard("2/3"));
  merge({"a", "b"});
  const Run merged = parse_run(read_run_files(lab / "a"));
  CHECK(merged.opening.fresh());
  CHECK(games_of(merged) == games_of(lab.screen(on_seeds(merged.plan.seeds) + kTwoArms, "whole")));
  CHECK_THROWS_AS(parse_shard("4/3"), UserError);
}

TEST_CASE("the register keeps each run once, with games enough to recompute and pool it") {
  const Lab lab;
  const Run first = lab.screen(on_seeds({0x50000000, 6}) + kTwoArms, "first");
  lab.start(on_seeds({0x50000000, 6}) + kTwoArms, "first");
  const Run second = lab.screen(on_seeds({0x50000006, 8}) + kTwoArms, "second");
  fs::remove_all(lab / "first");
  CHECK(Register(lab.ledger()).entries().size() == 2);
  CHECK(Register(lab.ledger()).unfinished().empty());
  const RunFiles files = find_run("1", lab.ledger());
  CHECK(recompute(parse_run(files), files).contrasts.size() == 1);

  const Run whole = lab.screen("seeds = \"0x50000000:14\"" + kTwoArms, "whole");
  const PooledContrast pooled = pool({second, parse_run(files)}, "");
  CHECK(pooled.fresh);
  CHECK(table_text({contrast_row(pooled.pooled)}) ==
        table_text({contrast_row(analyse(whole).contrasts[0].raw)}));
  CHECK_THROWS_WITH(pool({first, whole}, ""), Contains("shares seeds"));
  CHECK_THROWS_WITH(pool({first, lab.screen("move_cap = 9\ngames = 2" + kTwoArms, "capped")}, ""),
                    Contains("move_cap"));
}

TEST_CASE("a forfeit, or a bound that the correction takes away, keeps a candidate from adoption") {
  Run run;
  run.plan.seeds = {0, 40};
  run.plan.arms = {{"a", {}}, {"b", {}}};
  run.arms = {{"a"}, {"b"}};
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    run.arms[0].games.push_back({.seed = seed, .score = seed % 2 == 0 ? 230 : 1030});
    run.arms[1].games.push_back({.seed = seed, .score = seed % 2 == 0 ? 100 : 1100});
  }
  run.plan.design.contrasts = {{"first", {"a"}, {"b"}}};
  CHECK(analyse(run).contrasts[0].obstacle.empty());
  run.plan.design.contrasts.resize(4, {"more", {"b"}, {"a"}});
  CHECK(analyse(run).contrasts[0].obstacle == "the corrected bounds are not above 0");
  run.arms[1].games[0].illegal_decisions = 1;
  CHECK(analyse(run).contrasts[0].obstacle == "games were forfeited");
  CHECK(analyse(run).contrasts[0].raw.contrast.verdict() == Verdict::kInconclusive);
}

TEST_CASE("the stored samples of a journal and a ledger still open") {
  const Lab lab;
  CHECK(read_journal(testing::source_path("tests/formats/games-v1.journal")).entries.size() == 4);
  lab.write("ledger", read_file(testing::source_path("tests/formats/ledger-v1.sqlite")));
  const RunFiles files = find_run("1", lab.ledger());
  CHECK(recompute(parse_run(files), files).contrasts.size() == 1);
  CHECK(Ledger(lab.ledger()).leases().at(0).seeds == SeedRange{0x01530000, 2});
}

TEST_CASE("the longest arm names and a 64-bit bootstrap seed are read back") {
  const Lab lab;
  const std::string arms = fmt::format(
      "[[arm]]\nname = '{0}'\npolicy = 'fair-d1'\n[[arm]]\nname = '{1}'\npolicy = "
      "'fair-d1s1'\n[[contrast]]\ncandidate = '{0}'\nreference = '{1}'",
      std::string(1000, 'a'), std::string(1000, 'b'));
  CHECK(lab.screen("games = 2\nbootstrap_seed = '0xffffffffffffffff'\n" + arms, "run")
            .plan.design.bootstrap.seed == UINT64_MAX);
}

}  // namespace drop7::screen_test
