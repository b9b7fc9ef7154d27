#include <doctest/doctest.h>

#include <cmath>

#include "play/block.h"
#include "play/luck.h"
#include "screen/open_screen.h"
#include "screen/planner.h"
#include "screen/records/pool.h"
#include "screen/records/publish.h"
#include "screen/records/register.h"
#include "screen/report.h"
#include "tests/support/golden.h"
#include "tests/support/screen_fixture.h"

namespace drop7::honesty_test {
namespace {

using doctest::Contains;
using testing::contains;
using testing::kTwoArms;
using testing::Lab;
using testing::on_seeds;

TEST_CASE("a weak network's luck is taken out by a fitted beta, where the usual one adds noise") {
  const Lab lab;
  const std::string arm = "[[arm]]\npolicy = 'value-direct'\nweights = '" +
                          testing::source_path("tests/formats/value-v1.d7n").string() + "'\n";
  const Run run = lab.screen(
      "luck = true\n" + on_seeds({0x015a0000, 200}) + arm + "name = 'fitted'\n" + arm + "beta = 1",
      "run");
  const auto gain = [&](std::size_t i) {
    return variance_ratio(run.arms[i].games, adjusted_scores_of(run.arms[i].games));
  };
  CHECK(run.plan.arms[0].beta_rule == BetaRule::kOtherGames);
  CHECK(gain(0) > 1.5);
  CHECK(gain(1) < 1);

  Run changed = run;
  changed.arms[0].games[0].beta += 0.01;
  CHECK_THROWS_WITH(analyse(changed), Contains("betas of 'fitted' are not those"));
}

TEST_CASE("a sequential screen fits on earlier games, and stops where its stored betas say") {
  const Lab lab;
  const Run run = lab.screen("sequential = true\neffect = 0.3\ndecide_by = 'adjusted'\n" +
                                 on_seeds({0x015b0000, 400}) + kTwoArms,
                             "run");
  CHECK(run.plan.arms[0].beta_rule == BetaRule::kEarlierGames);
  const Result result = analyse(run);
  const SequentialTest& test = result.stages.at(0).test;
  const std::vector<double> differences =
      paired_scores(run.arms, run.plan.design.contrasts[0], Scores::kAdjusted).differences();
  CHECK(test.mean() == doctest::Approx(mean_of(std::span(differences).first(test.games()))));
  CHECK(run.arms[0].stopped_early);
}

TEST_CASE("arms that play the same games tie on every one, whatever their betas") {
  const Lab lab;
  const std::string arms = R"(decide_by = "adjusted"
[[arm]]
name = "a"
policy = "fair-d1"
[[arm]]
name = "b"
policy = "fair-d1"
beta = 2
)";
  const std::string contrast = "[[contrast]]\ncandidate = 'b'\nreference = 'a'";
  const Run run = lab.screen("games = 20\n" + arms + "games = 12\n" + contrast, "run");
  const Result result = analyse(run);
  const Contrast figures = result.contrasts.at(0).of(Scores::kAdjusted).contrast;
  CHECK((figures.ties == 12 && figures.identical == 12 && figures.mean == 0 && figures.sd == 0));
  CHECK(pool({run}, "").pooled.contrast.sd == 0);
  CHECK(spreads_of(run.plan.design, run.arms).at(1).sd == 0);
  const Run sequential = lab.screen("games = 8\nsequential = true\n" + arms + contrast, "other");
  CHECK(analyse(sequential).stages.at(0).test.mean() == 0);

  // Each figure says what it was read on.
  const Node stored = parse_json(lab.read("run/result.json")).at("contrasts").items().at(0);
  CHECK((stored.at("games").integer() == 12 && stored.at("scores").text() == "adjusted"));
  CHECK(stored.at("raw").at("scores").text() == "raw");
  CHECK(contains(screen_text(run, result), "b - a     adjusted     12         0-12-0"));
  CHECK(contains(lab.read("run/report.html"), "(12 games, adjusted scores)"));
}

TEST_CASE("games with equal totals and other moves tie, and are not identical") {
  const Run run = Lab().screen(
      "games = 20\nmove_cap = 1\n[[arm]]\npolicy = 'centre'\n[[arm]]\npolicy = 'random'\n"
      "[[contrast]]\ncandidate = 'centre'\nreference = 'random'",
      "run");
  const Contrast figures = analyse(run).contrasts.at(0).raw.contrast;
  CHECK(figures.ties == 20);
  CHECK(figures.identical < 10);
}

TEST_CASE("a result from before arms shared betas verifies by its own rule, and only so") {
  RunFiles files = read_run_files(testing::source_path("tests/formats/screen-own-betas-v2"));
  CHECK(parse_json(files.result).at("contrasts").items().at(0).at("ties").integer() == 0);
  const Contrast now =
      recompute(parse_run(files), files).contrasts.at(0).of(Scores::kAdjusted).contrast;
  CHECK((now.ties == 10 && now.sd > 0));
  files.result.replace(files.result.find("\"ties\": 0"), 9, "\"ties\": 1");
  CHECK_THROWS_WITH(recompute(parse_run(files), files),
                    Contains("contrasts[0].ties does not follow"));
}

TEST_CASE("a verdict shows the earlier attempts at its arms, and a pool says which it leaves out") {
  const Lab lab;
  const Run first = lab.screen("games = 30" + kTwoArms, "first");
  lab.start("games = 1\n[[arm]]\npolicy = 'fair-d1s7'", "of one arm");
  const Run second = lab.screen("games = 30\nname = 'again'" + kTwoArms, "second");
  lab.start("games = 4" + kTwoArms, "abandoned", Shard{1, 2});
  CHECK(contains(lab.start("games = 30" + kTwoArms, "third"),
                 "3 attempts at the same arms (2 adopted, 1 unfinished; in the register: 1, 3)"));
  const Run third = parse_run(read_run_files(lab / "third"));

  CHECK(pool({first, second}, "").obstacle.empty());
  CHECK(pool({first, second}, "", Register(lab.ledger()).attempts_like(first)).left_out.size() ==
        2);
  CHECK(pool({first, third}, "").obstacle == "the pool leaves out attempts at the same arms");
}

TEST_CASE("a plan and a pool allow for the contrasts that are read together") {
  CHECK(forecast(1000, 10, 20).games ==
        doctest::Approx(std::pow(100 * (2.807 + 0.8416), 2)).epsilon(0.005));
  const Lab lab;
  const Run run = lab.screen(
      "games = 30" + kTwoArms + "[[contrast]]\ncandidate = 'bad'\nreference = 'good'", "run");
  CHECK(spreads_of(run.plan.design, run.arms).at(0).family == 2);
  const Contrast pooled = pool({run}, "good - bad").pooled.contrast;
  CHECK(pooled.corrected.value_or(Bounds{}).t_lower ==
        analyse(run).contrasts[0].raw.contrast.corrected.value_or(Bounds{}).t_lower);
  CHECK(pooled.corrected.value_or(Bounds{}).t_lower < pooled.bounds.value_or(Bounds{}).t_lower);
}

TEST_CASE("the stored samples of screens still verify") {
  CHECK(verify(testing::source_path("tests/formats/screen-v4")).faults.empty());
  const Verification verification = verify(testing::source_path("tests/formats/screen-v2"));
  CHECK(verification.faults.empty());
  CHECK(verification.verdicts.size() == 1);
  CHECK(source_of_arm(testing::source_path("tests/formats/screen-v2"), 1).policy == "fair-d1s1");
}

}  // namespace
}  // namespace drop7::honesty_test
