#include <doctest/doctest.h>

#include "base/files/sha256.h"
#include "base/runtime/host.h"
#include "play/block.h"
#include "play/ledger/ledger.h"
#include "screen/open_screen.h"
#include "study/replay.h"
#include "tests/support/golden.h"
#include "tests/support/screen_fixture.h"
#include "train/progress_log.h"

namespace drop7::run_test {

using doctest::Contains;
using testing::Lab;

const std::string kStudy = R"(seeds = "0x01000000:12"
move_cap = 40
resamples = 200
[[model]]
name = "base"
train = "tables"
layout = "cols"
moves = 3000
[[model]]
name = "more"
train = "tables"
from = "base"
alpha = [0.1, 1]
moves = 2000
validate_every = 1000
validate_games = 4
validate_depth = 1
[[model]]
name = "zeroed"
from = "base"
edit = "zeroed"
[[arm]]
name = "more"
policy = "ntuple-direct"
model = "more"
choose_on = "validation"
[[arm]]
name = "mixed"
policy = "ntuple-d1s2"
model = "zeroed"
blend = [0.25, 0.75]
choose_on = 6
[[contrast]]
candidate = "mixed"
reference = "more"
[[contrast]]
candidate = "mixed"
reference = "more"
metric = "occupancy"
role = "descriptive"
)";

std::string changed(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

// Keeps the notes, and stops the work at the first that begins so.
struct Listener : ProgressSink {
  explicit Listener(std::string its_cue = "never") : cue(std::move(its_cue)) {}
  void note(std::string_view line) override {
    heard += std::string(line) + '\n';
    if (line.starts_with(cue)) stop.request_stop();
  }

  std::string cue;
  std::string heard;
  std::stop_source stop;
  HostScope scope{{stop.get_token(), this}};
};

void stop_at(const Lab& lab, const std::string& text, const std::string& cue) {
  const Listener listener(cue);
  CHECK_THROWS(lab.start(text, "run", {}, 1));
  REQUIRE(listener.stop.stop_requested());
}

TEST_CASE("a study trains, chooses and screens, on seeds that do not overlap") {
  const Lab lab;
  const Run run = lab.screen(kStudy, "run", 1);
  CHECK(run.opening.fresh());
  const StudyRecord study = run.plan.study.value_or(StudyRecord{});
  REQUIRE(study.models.size() == 4);
  CHECK(study.models[3].file == "models/zeroed/final.d7t");
  CHECK(study.models[3].from_sha256 == study.models[0].sha256);

  const std::size_t better = study.models[2].lead > study.models[1].lead ? 2 : 1;
  CHECK(run.plan.arms[0].policy.model_sha256 == study.models[better].sha256);
  const ArmChoice& choice = study.choices.at(1);
  const Run cohort = parse_run(read_run_files(lab / "run/choices" / seed_text(choice.seeds.start)));
  const auto mean = [&](int arm) { return mean_of(scores_of(cohort.arms[arm].games)); };
  const double blend = mean(1) > mean(0) ? 0.75 : 0.25;
  CHECK(run.plan.arms[1].policy.parameters.at("blend") == blend);
  const Node result = parse_json(lab.read("run/result.json"));
  CHECK(result.at("arms").items()[1].at("chosen").at("blend").real() == blend);

  const std::vector<Lease> leases = Ledger(lab.ledger()).leases();
  CHECK(leases.size() == 5);
  for (const Lease& lease : leases) {
    for (const Lease& other : leases)
      CHECK(lease.seeds.overlaps(other.seeds) == (lease.id == other.id));
  }
  for (const char* part : {"Choices", "alpha 0.1", "Lead, by training moves", "by validation"})
    CHECK(lab.read("run/report.html").c_str() == Contains(part));

  const RunHistory log = read_progress_log(lab / "run/models/more/1-1" / kProgressLogName);
  CHECK(log.points.size() == 2);
  CHECK(log.start.value_or(log.points[0]).moves == 0);
  CHECK_THROWS_WITH(lab.start(changed(kStudy, "0.75", "0.5"), "run"), Contains("blend"));
}

TEST_CASE("a study that is stopped at each step ends as an unbroken one does") {
  const Lab lab;
  for (const char* cue :
       {"The study's plan", "Model 1", "Model 2", "Point 0", "Point 1", "Model 4", "Choosing"})
    stop_at(lab, kStudy, cue);
  CHECK(lab.screen(kStudy, "run", 1).plan.text == Lab().screen(kStudy, "run", 1).plan.text);
}

TEST_CASE("mending a study keeps its earlier steps, and is reported") {
  const Lab lab;
  stop_at(lab, kStudy, "Model 3");
  const std::string base = lab.read("run/models/base/progress.jsonl");
  CHECK_THROWS_WITH(lab.start(changed(kStudy, "\"cols\"", "\"rows\""), "run"),
                    Contains("layout has changed"));
  CHECK_THROWS_WITH(lab.start(changed(kStudy, "3000", "4000"), "run"),
                    Contains("starts from has changed"));
  CHECK_THROWS_WITH(lab.start(changed(kStudy, "2000", "1000"), "run"),
                    Contains("moves has changed"));
  const std::string mended =
      changed(changed(kStudy, "2000", "4000"), "edit = \"zeroed\"", "price = 0.5");
  const StudyRecord study = lab.screen(mended, "run", 1).plan.study.value_or(StudyRecord{});
  CHECK(lab.read("run/models/base/progress.jsonl") == base);
  CHECK(read_progress_log(lab / "run/models/more/1-1" / kProgressLogName).points.size() == 4);
  CHECK(study.amendments.size() == 4);  // two budgets, the edit that went, and the price that came
  CHECK(lab.start(mended, "run").c_str() == Contains("Amended after the study began"));

  // Only the run whose budget was raised is trained again.
  const Listener listener;
  lab.start(mended, "second", {}, 1);
  CHECK(listener.heard.c_str() != Contains("Model 1"));
  CHECK(listener.heard.c_str() == Contains("Model 2"));
}

TEST_CASE("a change to a cohort that has begun is refused, and is no amendment") {
  const Lab lab;
  const std::string unfinished =
      kStudy + "[[arm]]\nname = 'last'\npolicy = ['greedy', 'lowest']\nchoose_on = 2";
  stop_at(lab, unfinished, "Choosing last");
  CHECK_THROWS_WITH(lab.start(changed(unfinished, "choose_on = 6", "choose_on = 8"), "run"),
                    Contains("holds a cohort"));
  CHECK(lab.screen(unfinished, "run").plan.study.value_or(StudyRecord{}).amendments.empty());
}

TEST_CASE("a second study copies a finished model, unless it is damaged") {
  const Lab lab;
  const Run first = lab.screen(kStudy, "first");
  lab.write("first/models/zeroed/final.d7t", "damaged");
  const Listener listener;
  const Run second = lab.screen(changed(kStudy, "0x01000000", "0x01100000"), "second");
  CHECK(second.plan.arms[0].policy.model_sha256 == first.plan.arms[0].policy.model_sha256);
  CHECK(listener.heard.c_str() != Contains("Model 1"));
  CHECK(listener.heard.c_str() == Contains("Model 4"));
}

TEST_CASE("only primary contrasts are corrected for, and each reads its own metric") {
  const Lab lab;
  const std::string side =
      "[[contrast]]\ncandidate = 'good'\nreference = 'bad'\nrole = 'descriptive'\n";
  const Run run = lab.screen("games = 40\nluck = true" + testing::kTwoArms + side +
                                 "metric = 'moves'\n" + side + "metric = 'clears'",
                             "run");
  const Result result = analyse(run);
  const Contrast& main = result.contrasts[0].raw.contrast;
  CHECK(main.corrected.value_or(Bounds{}).t_lower == main.bounds.value_or(Bounds{1, 1, 1}).t_lower);
  double moves = 0;
  double clears = 0;
  for (const ArmGames& arm : run.arms) {
    for (const GameRecord& game : arm.games) {
      const double weight = (arm.name == "good" ? 1.0 : -1.0) / 40;
      moves += weight * game.moves;
      clears += weight * game.cleared / game.moves;
    }
  }
  CHECK(result.contrasts[1].raw.contrast.mean == doctest::Approx(moves));
  CHECK(result.contrasts[2].raw.contrast.mean == doctest::Approx(clears));
  CHECK_FALSE(result.contrasts[1].adjusted);
  CHECK(result.contrasts[1].obstacle == "it is descriptive");
}

TEST_CASE("replicates that disagree widen a contrast's bounds") {
  const Lab lab;
  const Run run = lab.screen(R"(games = 100
arm = [{ name = "x #1", policy = "fair-d1" }, { name = "x #2", policy = "lowest" }, { policy = "random" }]
contrast = [{ candidate = "x", reference = "random" }])",
                             "run");
  const NamedContrast named = analyse(run).contrasts[0].raw;
  const auto mean = [&](int arm) { return mean_of(scores_of(run.arms[arm].games)); };
  CHECK(named.contrast.mean == doctest::Approx((mean(0) + mean(1)) / 2 - mean(2)));
  const std::vector<double> differences =
      paired_scores(run.arms, run.plan.design.contrasts[0], Scores::kRaw).differences();
  CHECK(contrast_of(differences).verdict() == Verdict::kSupported);
  CHECK(named.contrast.verdict() == Verdict::kInconclusive);
  CHECK(verify(lab / "run").faults.empty());
}

TEST_CASE("a shrunk study says so, adopts nothing, and leaves the named seeds fresh") {
  const Lab lab;
  ScreenJob job{{2},
                lab.write("e.toml", "seeds = '0x01000000:400'" + testing::kTwoArms),
                lab / "run",
                lab.ledger()};
  job.shrink = 10;
  const ScreenResult done = run_screen(job);
  CHECK(done.run.plan.seeds.count == 40);
  CHECK(done.run.plan.seeds.start != 0x01000000);
  CHECK(done.result.contrasts[0].obstacle == "the study was shrunk");
  job.shrink.reset();
  CHECK_THROWS_AS(run_screen(job), UserError);
}

TEST_CASE("a dry run lists the steps, and keeps nothing") {
  const Lab lab;
  ScreenJob job{{1}, lab.write("e.toml", kStudy), lab / "run", lab.ledger()};
  job.dry_run = true;
  const std::string text = run_screen(job).text;
  for (const char* step : {"train more alpha=1", "edit zeroed", "choose mixed", "of disk"})
    CHECK(text.c_str() == Contains(step));
  CHECK_FALSE(fs::exists(lab / "run"));
  CHECK_FALSE(fs::exists(lab.ledger()));
}

TEST_CASE("a published study plays again from its own folder") {
  const Lab lab;
  fs::copy_file(testing::source_path("tests/formats/tables-v1.d7t"), lab / "own.d7t");
  lab.start("luck = true\n" + kStudy + "[[arm]]\npolicy = 'ntuple-direct'\nweights = 'own.d7t'",
            "run");
  publish(lab / "run", {}, lab / "whole", models_outside(lab / "run"));
  publish(lab / "run", {"played"}, lab / "private", models_outside(lab / "run"));
  fs::remove_all(lab / "run");
  fs::remove(lab / "own.d7t");
  std::vector<std::string> faults;
  CHECK(replay_screens(lab / "whole", 3, 2, faults).size() == 5);
  CHECK(faults.empty());
  replay_screens(lab / "private", 3, 2, faults);
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].c_str() == Contains("no model with the SHA-256"));

  const std::string plan = lab.read("whole/preregistration.json");
  lab.write("whole/preregistration.json", changed(plan, "\"move_cap\": 40", "\"move_cap\": 9"));
  lab.write("whole/opening.json", changed(lab.read("whole/opening.json"), sha256_of(bytes_of(plan)),
                                          sha256_of_file(lab / "whole/preregistration.json")));
  replay_screens(lab / "whole", 1, 2, faults);
  CHECK(faults.back().c_str() == Contains("is not the stored one"));
}

TEST_CASE("the stored sample of a stopped study goes on to the same plan") {
  const Lab lab;
  fs::copy(testing::source_path("tests/formats/stopped-study-v1"), lab / "run",
           fs::copy_options::recursive);
  const Listener listener;
  const std::string resumed = lab.screen(kStudy, "run", 1).plan.text;
  CHECK(listener.heard.c_str() != Contains("Model 1"));
  CHECK(resumed == Lab().screen(kStudy, "run", 1).plan.text);
}

}  // namespace drop7::run_test
