#include <doctest/doctest.h>

#include "base/files/file.h"
#include "ntuple/model.h"
#include "screen/records/publish.h"
#include "screen/records/register.h"
#include "study/run.h"
#include "tests/support/editable_policy.h"
#include "tests/support/screen_fixture.h"
#include "train/tune/tuning.h"

namespace drop7::freshness_test {
namespace {

namespace fs = std::filesystem;

using testing::contains;
using testing::kEditableArm;
using testing::kTwoArms;
using testing::Lab;
using testing::on_seeds;

const std::string kBlock = on_seeds({0x01570000, 12});

std::string reasons(const Run& run) {
  return run.opening.fresh() ? "fresh" : run.opening.read_before.front();
}

void play_array(const Lab& lab, const std::string& experiment, const std::string& out) {
  for (const Shard shard : {Shard{1, 2}, Shard{2, 2}}) lab.start(experiment, out, shard);
}

Run merged(const fs::path& folder, const fs::path& ledger) {
  merge_shards({folder}, folder, ledger, 1);
  return parse_run(read_run_files(folder));
}

TEST_CASE("a second job array gets a block of its own, or is not fresh") {
  const Lab lab;
  for (const char* out : {"a", "b"}) play_array(lab, "games = 4" + kTwoArms, out);
  const Run b = merged(lab / "b", lab.ledger());
  const Run a = merged(lab / "a", lab.ledger());
  CHECK((a.opening.fresh() && b.opening.fresh()));
  CHECK_FALSE(a.plan.seeds.overlaps(b.plan.seeds));

  for (const char* out : {"c", "d"}) play_array(lab, kBlock + kTwoArms, out);
  CHECK(contains(reasons(merged(lab / "d", lab.ledger())), "was read before"));
  CHECK(reasons(merged(lab / "c", lab.ledger())) == "fresh");
}

TEST_CASE("a merge answers to the ledger that it is made under, and leaves a lease there") {
  const Lab lab;
  play_array(lab, kBlock + kTwoArms, "a");
  fs::copy(lab / "a", lab / "b", fs::copy_options::recursive);
  record_read(lab / "used", {0x01570003, 1}, "play", "");
  CHECK(contains(reasons(merged(lab / "a", lab / "used")), "was read before, by play"));
  CHECK(reasons(merged(lab / "b", lab / "new")) == "fresh");
  CHECK(Ledger(lab / "new").leases().at(0).state == "closed");
}

TEST_CASE("a block is not fresh again once its folder, its shard or its journal is deleted") {
  testing::EditablePolicy policy;
  const std::string experiment = kBlock + kEditableArm;
  for (const char* deleted : {"run", "run/games.journal"}) {
    const Lab lab;
    REQUIRE(policy.stop_at_game(5, [&] { lab.start(experiment, "run", {}, 1); }));
    fs::remove_all(lab / deleted);
    CHECK_FALSE(lab.screen(experiment, "run").opening.fresh());
  }
  const Lab lab;
  play_array(lab, "games = 4" + kEditableArm, "array");
  fs::remove_all(lab / "array/shard-2-of-2");
  lab.start("games = 4" + kEditableArm, "array", Shard{2, 2});
  CHECK(contains(reasons(merged(lab / "array", lab.ledger())), "was played before"));
}

TEST_CASE("of a stopped run and its copy, only the first to finish is fresh") {
  const Lab lab;
  testing::EditablePolicy policy;
  REQUIRE(policy.stop_at_game(5, [&] { lab.start(kBlock + kEditableArm, "run", {}, 1); }));
  fs::copy(lab / "run", lab / "copy");
  CHECK(reasons(lab.screen(kBlock + kEditableArm, "copy")) == "fresh");
  CHECK(contains(reasons(lab.screen(kBlock + kEditableArm, "run")),
                 "has given its fresh result, run 1"));
}

TEST_CASE("a finished or published folder is never played or written again") {
  const Lab lab;
  const std::string text = lab.start(kBlock + kTwoArms, "run");
  publish(lab / "run", {}, lab / "published");
  fs::remove(lab / "run" / kJournalFile);
  for (const char* out : {"run", "published"}) {
    CHECK(lab.start(kBlock + kTwoArms, out) == text);
    CHECK_FALSE(fs::exists(lab / out / kJournalFile));
  }
  CHECK(verify(lab / "published").faults.empty());
  CHECK(Register(lab.ledger()).entries().size() == 1);
}

TEST_CASE("seeds that are reserved for anything but a screen are not fresh") {
  const Lab lab;
  for (const std::string role : {"training", "validation", "tuning", "screen"}) {
    const SeedRange seeds = Ledger(lab.ledger()).reserve({role, "", {}, 2}).seeds;
    CHECK(lab.screen(on_seeds(seeds) + kTwoArms, role).opening.fresh() == (role == "screen"));
  }
}

TEST_CASE("the seeds that tuned a policy are not fresh, on any ledger") {
  const Lab lab;
  TuningJob job;
  job.policy = {"fair-d1s1"};
  job.knobs = {"solid_cells"};
  job.schedule.iterations = 1;
  job.games = 8;
  job.out = lab / "tuned";
  job.ledger = lab / "elsewhere";
  const SeedRange seeds = parse_seed_range(tune(job).seeds);
  const std::string arm = "[[arm]]\npolicy = 'fair-d1'\n";
  int count = 0;
  for (const std::string& experiment :
       {on_seeds(seeds) + arm + "weights = 'tuned/weights.txt'",
        on_seeds(seeds) + arm + "# Tuned on " + to_text(seeds) + ". Screen it on other seeds.",
        on_seeds(seeds) + arm + "seeds_read = ['" + to_text(seeds) + "']",
        on_seeds({0x21500000, 1}) + arm}) {
    fs::remove(lab.ledger());
    CHECK(contains(reasons(lab.screen(experiment, std::to_string(++count))),
                   "was trained, tuned or selected on"));
  }
}

TEST_CASE("tables that do not record their seeds are not shown to be fresh on given ones") {
  const Lab lab;
  const std::string arm =
      "move_cap = 5\n[[arm]]\npolicy = 'ntuple-direct'\nweights = 'tables.d7t'\n";
  write_tables(lab / "tables.d7t", {Tables(Layout("cols"))}, TableFormat::kMapped, false);
  CHECK(reasons(lab.screen(kBlock + arm, "given")).starts_with(kNotShown));
  CHECK(reasons(lab.screen(on_seeds({0x01580000, 1}) + arm + "seeds_read = []", "stated")) ==
        "fresh");
  CHECK(reasons(lab.screen("games = 1\n" + arm, "handed out")) == "fresh");
}

TEST_CASE("a restored ledger learns of a run's block as soon as it hears of the run") {
  const Lab lab;
  lab.start("games = 1" + kTwoArms, "before");
  const std::string backup = lab.read("ledger");
  const SeedRange seeds = lab.screen("games = 2" + kTwoArms, "run").plan.seeds;
  lab.write("ledger", backup);
  lab.start("games = 2" + kTwoArms, "run");
  CHECK(Ledger(lab.ledger()).leases().back().seeds == seeds);
  // As version 1.0.0 left it: in the register, with no lease.
  Ledger(lab.ledger()).database().query("DELETE FROM leases");
  CHECK(contains(reasons(lab.screen(on_seeds(seeds) + kTwoArms, "again")), "was read before"));
}

TEST_CASE("no block is fresh under a ledger that keeps nothing") {
  const Lab lab;
  run_screen({{1}, lab.write("e.toml", "games = 2" + kTwoArms), lab / "run", ":memory:"});
  CHECK(reasons(parse_run(read_run_files(lab / "run"))).starts_with(kNotShown));
}

}  // namespace
}  // namespace drop7::freshness_test
