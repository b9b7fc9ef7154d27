#include "stats/statistics.h"

#include <doctest/doctest.h>

#include "base/files/file.h"
#include "screen/records/comparison.h"
#include "stats/sequential.h"
#include "stats/summary.h"
#include "tests/support/golden.h"

namespace drop7::statistics_test {
namespace {

std::vector<std::uint32_t> draws(std::uint64_t seed, std::uint32_t below, std::size_t count) {
  Pcg64 random(seed);
  std::vector<std::uint32_t> drawn(count);
  for (std::uint32_t& draw : drawn) draw = random.below(below);
  return drawn;
}

ArmGames arm_scoring(const std::string& name, const std::vector<std::int64_t>& scores) {
  ArmGames arm{name};
  for (const std::int64_t score : scores) {
    arm.games.push_back({.seed = static_cast<std::uint32_t>(arm.games.size()), .score = score});
  }
  return arm;
}

NamedContrast compare(const std::vector<ArmGames>& arms) {
  return compare_arms(arms, {"", {arms[0].name}, {arms[1].name}}, Scores::kRaw, {.resamples = 500});
}

}  // namespace

TEST_CASE("the golden contrast matches to the last digit") {
  const auto arms = read_artifact(testing::source_path("tests/golden/contrast-games.json"));
  const Node expected =
      parse_json(read_file(testing::source_path("tests/golden/contrast-expected.json")));
  const NamedContrast result =
      compare_arms(arms, {"", {expected.at("candidate").text()}, {expected.at("reference").text()}},
                   Scores::kRaw);
  const Node figures = row_node(contrast_row(result));
  for (const char* key : {"mean", "sd", "bootstrap_lower", "bootstrap_upper", "floor", "wins",
                          "ties", "losses", "verdict", "gate"}) {
    CHECK(to_json(figures.at(key)) == to_json(expected.at(key)));
  }
  CHECK_FALSE(first_difference(figures.at("t_lower"), expected.at("t_lower"), 1e-9));
}

TEST_CASE("other seeds and sizes match NumPy") {
  using Draws = std::vector<std::uint32_t>;
  CHECK(draws(0xb0071eaf, 64, 8) == Draws{35, 22, 13, 41, 26, 38, 38, 31});
  CHECK(draws(7, 1000, 6) == Draws{944, 625, 684, 897, 578, 775});
  // Three draws in ten are rejected at this size.
  CHECK(draws((1ULL << 40) + 5, 3'000'000'000, 6) ==
        Draws{42477235, 1349911287, 1117753746, 1761688279, 2698308901, 454198945});

  std::vector<double> values(300);
  for (int i = 0; i < 300; ++i) values[i] = (i * i * 37 % 1009) / 7.0 - 60;
  const Contrast contrast = contrast_of(values, {11, 500}, 4);
  CHECK(contrast.mean == 12.752380952380953);
  CHECK(contrast.sd == 43.676911055210084);
  CHECK(contrast.bounds.value_or(Bounds{}).bootstrap_lower == 8.599761904761904);
  CHECK(contrast.bounds.value_or(Bounds{}).bootstrap_upper == 16.926214285714288);
  CHECK(contrast.corrected.value_or(Bounds{}).bootstrap_lower == 7.256142857142857);
  CHECK(student_t_quantile(kAlpha, 63) == doctest::Approx(1.6694022215).epsilon(1e-7));
  CHECK(student_t_quantile(kAlpha, 511) == doctest::Approx(1.6478410089).epsilon(1e-7));
}

TEST_CASE("no games, one game and equal arms have no winner") {
  using List = std::vector<std::int64_t>;
  for (const auto& [a, b] : {std::pair<List, List>{}, {{9}, {1}}, {{1}, {9}}, {{1, 5}, {1, 5}}}) {
    const NamedContrast result = compare({arm_scoring("a", a), arm_scoring("b", b)});
    CHECK(result.contrast.verdict() == Verdict::kInconclusive);
    CHECK_FALSE(result.gate.passes());
  }
}

TEST_CASE("each of the gate's conditions can fail it alone") {
  const ArmGames reference = arm_scoring("b", std::vector<std::int64_t>(12, 100));
  const auto gate = [&](const std::vector<std::int64_t>& scores) {
    return to_text(compare({arm_scoring("a", scores), reference}).gate);
  };
  const std::vector<std::int64_t> better(12, 150);
  CHECK(gate(better) == "passes");
  CHECK(gate({900, 100, 100, 100, 100, 100, 100, 100, 100, 100, 100, 101}) == "fails: bounds");
  CHECK(gate({100, 100, 100, 100, 100, 100, 150, 150, 150, 150, 150, 150}) == "fails: halves");
  CHECK(gate({99, 99, 150, 150, 150, 150, 99, 99, 150, 150, 150, 150}) == "fails: quartile");

  ArmGames bystander = arm_scoring("c", {0});
  bystander.games[0].incomplete_decisions = 1;
  CHECK(to_text(compare({arm_scoring("a", better), reference, bystander}).gate) ==
        "fails: forfeits");
  CHECK(compare({reference, arm_scoring("a", better)}).contrast.verdict() == Verdict::kRefuted);
}

TEST_CASE("a difference of differences spans four arms, and all must be paired") {
  std::vector<ArmGames> arms = {arm_scoring("a", {50, 70}), arm_scoring("b", {10, 20}),
                                arm_scoring("c", {8, 9}), arm_scoring("d", {5, 2})};
  const ContrastPlan plan{"", {"a", "B"}, {"c", "d"}};
  CHECK(paired_scores(arms, plan, Scores::kRaw).differences() == std::vector<double>{37, 43});
  CHECK_THROWS_WITH(paired_scores(arms, plan, Scores::kAdjusted), doctest::Contains("not judged"));
  arms[3].games.pop_back();
  CHECK(paired_scores(arms, plan, Scores::kRaw).differences() == std::vector<double>{37});
  arms[3].games.push_back({.seed = 2});
  CHECK_THROWS_WITH(paired_scores(arms, plan, Scores::kRaw),
                    "the games are not paired: 'a' played 0x00000001 and 'd' did not");
}

TEST_CASE("an artifact keeps its games exactly, and a total alone can fail the gate") {
  ArmGames arm = arm_scoring("=é", {3, 4});
  arm.beta = arm.games[1].beta = 1.25;
  arm.games[1].luck = -1.0 / 3;
  const std::string json = artifact_json(Node::table(), 0, {arm});
  CHECK(artifact_json(Node::table(), 0, parse_artifact(json)) == json);
  CHECK(forfeits_of(parse_artifact(
            R"({"individuals": [{"name": "a", "games": [], "illegalDecisions": 2}]})")) == 2);
}

TEST_CASE("the sequential test has the stated bounds, and stays decided") {
  CHECK(kStages[0].upper_bound() == doctest::Approx(2.944).epsilon(1e-3));
  CHECK(kStages[0].lower_bound() == doctest::Approx(-2.944).epsilon(1e-3));
  CHECK(kStages[1].upper_bound() == doctest::Approx(2.708).epsilon(1e-3));
  CHECK(kStages[1].lower_bound() == doctest::Approx(-1.335).epsilon(1e-3));

  SequentialTest gaining(kStages[0], 0.05);
  SequentialTest level(kStages[0], 0.05);
  for (int i = 0; i < 3000; ++i) {
    gaining.add(i < 1000 ? i % 2 * 2 - 0.5 : -100);  // half a standard deviation, at first
    level.add(0);
  }
  CHECK(gaining.outcome() == StageOutcome::kPassed);
  CHECK(gaining.games() == 126);
  CHECK(level.outcome() == StageOutcome::kFailed);
  CHECK(level.games() == 2356);  // 2.944 / (0.05² / 2)
}

}  // namespace drop7::statistics_test
