#include <doctest/doctest.h>

#include <fstream>

#include "base/files/file.h"
#include "base/files/sha256.h"
#include "base/text/text.h"
#include "play/fingerprint.h"
#include "play/journal.h"
#include "screen/open_screen.h"
#include "screen/records/pool.h"
#include "search/named/recorded.h"
#include "study/run.h"
#include "tests/support/editable_policy.h"
#include "tests/support/engine_script.h"
#include "tests/support/golden.h"
#include "tests/support/screen_fixture.h"

namespace drop7::players_test {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;
using testing::contains;
using testing::kEditableArm;
using testing::kTwoArms;
using testing::Lab;
using testing::on_seeds;

const std::string kBlock = on_seeds({0x01570000, 12});

std::string engine_file(const std::string& on_go) {
  return testing::engine_script(on_go).substr(4);
}

TEST_CASE("the fixed positions and the words for answers are those that stored runs hold") {
  CHECK(join(fingerprint_of(*make_policy({"fair-d1"})), " ").substr(0, 23) ==
        "489dc 1540e 16b02 42bcb");
}

TEST_CASE("a policy that is rebuilt between two resumes is refused, until it is put back") {
  const Lab lab;
  testing::EditablePolicy policy;
  REQUIRE(policy.stop_at_game(5, [&] { lab.start(kBlock + kEditableArm, "run", {}, 1); }));
  policy.build = 1;
  CHECK_THROWS_WITH(lab.start(kBlock + kEditableArm, "run"),
                    Contains("'editable' is not the player that began this run"));
  policy.build = 0;
  const Run run = lab.screen(kBlock + kEditableArm, "run");
  CHECK((run.opening.fresh() && run.is_identified(0)));
  CHECK(run.opening.fingerprints.rules == kRulesName);
}

TEST_CASE("a policy that changes while it plays gives no result, and its games are dropped") {
  const Lab lab;
  testing::EditablePolicy policy;
  policy.at_game(5, [&] { policy.build = 1; });
  CHECK_THROWS_WITH(lab.start(kBlock + kEditableArm, "run"), Contains("are dropped"));
  CHECK(read_journal(lab / "run" / kJournalFile).entries.empty());
}

TEST_CASE("shards and pools do not mix two players of one name") {
  const Lab lab;
  testing::EditablePolicy policy;
  const std::string contrast =
      kEditableArm +
      "[[arm]]\npolicy = 'fair-d1'\n[[contrast]]\ncandidate = 'editable'\nreference = 'fair-d1'";
  lab.start(kBlock + contrast, "a", Shard{1, 2});
  const Run first = lab.screen("games = 3" + contrast, "first");
  policy.build = 1;
  CHECK_THROWS_WITH(lab.start(kBlock + contrast, "a", Shard{2, 2}), Contains("is not the player"));
  lab.start(kBlock + contrast, "b", Shard{2, 2});
  CHECK_THROWS_WITH(merge_shards({lab / "a", lab / "b"}, lab / "a", lab.ledger(), 1),
                    Contains("another player"));
  Run second = lab.screen("games = 3" + contrast, "second");
  CHECK_THROWS_WITH(pool({first, second}, ""), Contains("another player"));
  second.opening.fingerprints = first.opening.fingerprints;
  second.opening.fingerprints.rules = "other";
  CHECK_THROWS_WITH(pool({first, second}, ""), Contains("cannot be joined"));
}

TEST_CASE("an engine runs beside its experiment, and an edit to it is caught") {
  const Lab lab;
  const std::string experiment = kBlock + "move_cap = 3\n[[arm]]\npolicy = 'd7p:sh engine.sh'";
  lab.write("engine.sh", engine_file("echo bestmove 3"));
  CHECK(lab.screen(experiment, "run").is_identified(0));
  fs::remove(lab / "run" / kResultFile);
  lab.write("engine.sh", engine_file("echo bestmove 2"));
  CHECK_THROWS_WITH(lab.start(experiment, "run"), Contains("is not the player"));
}

TEST_CASE(
    "an experiment's engine runs in the experiment's folder, whatever the current one holds") {
  const Lab lab;
  const fs::path usual = fs::current_path();
  lab.write("here/engine.sh", engine_file("echo bestmove 1"));
  lab.write("there/engine.sh", engine_file("echo bestmove 2"));
  lab.write("here/only_here", "");
  fs::current_path(lab / "here");
  for (const char* command : {"d7p:sh engine.sh", "d7p:sh engine.sh only_here"}) {
    CHECK(make_policy({.policy = command, .folder = lab / "there"})
              ->decide(opening_position())
              .column == 2);
    CHECK(make_policy({command})->decide(opening_position()).column == 1);
  }
  // A run of an earlier release goes on in the folder that it had.
  ArmSpec early{"", {.policy = "d7p:sh engine.sh", .folder = lab / "there"}};
  state_early_defaults(early, {});
  CHECK(make_policy(early.policy)->decide(opening_position()).column == 1);
  fs::current_path(usual);
}

TEST_CASE("a command that a run's folder holds starts only if this user names it") {
  const Lab lab;
  const std::string command = "d7p:touch '" + (lab / "ran").string() + "'; sh ../engine.sh";
  lab.write("engine.sh", engine_file("echo bestmove 3"));
  const fs::path file = lab.write(
      "mine/e.toml", kBlock + "move_cap = 3\n[[arm]]\nname = 'a'\npolicy = \"" + command + '"');
  const auto runs_command = [&](const ScreenJob& settings) {
    run_screen(settings);
    return fs::remove(lab / "ran");
  };
  ScreenJob settings{{1}, file, lab / "run", lab.ledger()};
  settings.dry_run = true;
  CHECK_FALSE(runs_command(settings));
  settings.allowed_commands = {"d7p:sh ../engine.sh"};
  CHECK_FALSE(runs_command(settings));
  settings.allowed_commands = {command};
  CHECK(runs_command(settings));
  CHECK(runs_command({{1}, file, lab / "run", lab.ledger()}));

  settings = {{1}, lab / "run" / kExperimentFile, lab / "run", lab.ledger()};
  CHECK_THROWS_WITH(run_screen(settings), Contains("--allow-command"));
  CHECK_THROWS_WITH(source_of_arm(lab / "run", 0), Contains("only if you name it"));
  const PolicyInfo forged{.name = "best", .asked = "best", .plays = command};
  CHECK(as_recorded({"best"}, forged).policy == "best");
  CHECK_FALSE(fs::exists(lab / "ran"));
  settings.allowed_commands = {command.substr(4)};
  CHECK(runs_command(settings));
}

TEST_CASE("an engine that plays at random can resume, and is said not to be identified") {
  const Lab lab;
  lab.write("engine.sh", engine_file("n=$((${n:-0} + 1)); echo bestmove $((n % 7))"));
  const std::string experiment = kBlock + "move_cap = 3\n[[arm]]\npolicy = 'd7p:sh engine.sh'";
  lab.start(experiment, "run");
  CHECK(contains(lab.start(experiment, "run"), "only its name and hash show who played"));
}

TEST_CASE("tables play on as they were loaded, whatever happens to their file") {
  const Lab lab;
  const fs::path file =
      lab.write("tables.d7t", read_file(testing::source_path("tests/formats/tables-v1.d7t")));
  const auto policy = make_policy({"ntuple-d1", file});
  const Fingerprint before = fingerprint_of(*policy);
  std::ofstream(file) << "cut short in place";
  CHECK(fingerprint_of(*policy) == before);
}

TEST_CASE("a run's folder keeps its experiment and its models' paths, and replaces no stray file") {
  const Lab lab;
  const std::string experiment = kBlock + "# mine\r\n[[arm]]\npolicy = 'fair-d1'\nweights = 'w'";
  lab.write("w", "roughness 1");
  lab.start(experiment, "run");
  CHECK(lab.read("run/screened.toml") == experiment);
  CHECK(contains(lab.read("run/sources.json"), fs::canonical(lab / "w").string()));
  for (const std::string& stray : {std::string("notes"), lab.read("run/preregistration.json")}) {
    lab.write("other/preregistration.json", stray);
    CHECK_THROWS_WITH(lab.start(kBlock + kTwoArms, "other"),
                      Contains("preregistration.json is there already"));
    CHECK(lab.read("other/preregistration.json") == stray);
  }
}

TEST_CASE("a stopped run of version 1 goes on with its own betas, and only with its own players") {
  const Lab lab;
  const fs::path sample = testing::source_path("tests/formats/stopped-screen-v1");
  const std::string experiment = read_file(sample / "experiment.toml");
  for (const char* name : {"run", "edited"}) fs::copy(sample, lab / name);
  fs::copy(sample / "weights.txt", lab.path());
  lab.write("engine.sh", engine_file("echo bestmove 2"));
  CHECK_THROWS_WITH(lab.start(experiment, "edited"), Contains("is not the player"));
  lab.write("engine.sh", engine_file("echo bestmove 3"));
  const Run run = lab.screen(experiment, "run");
  CHECK(run.opening.fresh());
  CHECK(run.arms.at(0).beta == 0.35);
  CHECK(run.opening.plan_sha256 == sha256_of_file(sample / kPlanFile));
}

TEST_CASE("a run of version 1 goes on with the `best` that began it") {
  const Lab lab;
  const fs::path sample = testing::source_path("tests/formats/stopped-best-v1");
  const std::string experiment = read_file(sample / "experiment.toml");
  fs::copy(sample, lab / "run");
  const Run run = lab.screen(experiment, "run");
  const PolicyInfo first = make_policy({.policy = "value-selective",
                                        .weights = testing::source_path("models/value.d7n"),
                                        .effort = "quick"})
                               ->info();
  CHECK(same_policy(run.plan.arms.at(0).policy, first));
  CHECK(run.arms.at(0).games.size() == 4);
  CHECK_NOTHROW(lab.start(experiment, "run"));
  CHECK(lab.screen(experiment, "new").plan.arms.at(0).policy.model_sha256 != first.model_sha256);
}

TEST_CASE("a shard plays the `best` that another shard began with") {
  const Lab lab;
  const fs::path sample = testing::source_path("tests/formats/stopped-best-v1");
  fs::create_directory(lab / "run");
  fs::copy(sample, lab / "run" / folder_name({1, 2}));
  lab.start(read_file(sample / "experiment.toml"), "run", Shard{2, 2});
  CHECK(lab.read("run/" + folder_name({2, 2}) + "/preregistration.json") ==
        read_file(sample / kPlanFile));
}

}  // namespace
}  // namespace drop7::players_test
