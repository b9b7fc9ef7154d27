#include <doctest/doctest.h>

#include "base/text/document.h"
#include "base/text/text.h"
#include "tests/support/program.h"

namespace drop7::analysis_test {
namespace {

using testing::contains;
using testing::run;
using testing::TempFolder;

Node json_from(const TempFolder& home, const std::string& words) {
  const testing::Outcome outcome = run(home, split("drop7 " + words + " --format json"));
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return parse_json(outcome.out);
}

TEST_CASE("rollout gives each column named exactly its trials") {
  const Node result = json_from(
      TempFolder(),
      "rollout --board " + std::string(42, '0') +
          "8888888 --next 3 --rise 5 --policy fair-d1 --columns 0,4 --trials 9 --rollout-seed 2");
  REQUIRE(result.at("columns").items().size() == 2);
  const Node& last = result.at("columns").items()[1];
  CHECK((last.at("column").integer() == 4 && last.at("trials").integer() == 9));
  CHECK(last.at("standard_error").real() < last.at("mean").real());
}

TEST_CASE("a suite of one's own scores two policies against each other") {
  const TempFolder home;
  REQUIRE(run(home, split("drop7 suite --seeds 0x01620000:2 --player fair-d1 --positions 4 "
                          "--one-in 8 --out s.csv"))
              .status == 0);
  const Node result =
      json_from(home, "regret --suite s.csv --policy fair-d1s1 --versus value-direct");
  CHECK(result.at("positions").integer() == 4);
  CHECK(result.at("difference").at("mean").real() ==
        doctest::Approx(result.at("regret").real() - result.at("versus").at("regret").real()));
}

TEST_CASE("a screen's arm is reviewed as the same policy on the same seeds is") {
  const TempFolder home;
  home.write("w", "roughness -50");
  home.write("e.toml",
             "seeds = '0x01630000:3'\nmove_cap = 8\njudge_depth = 2\n[[arm]]\npolicy = "
             "'fair-d1'\nweights = 'w'");
  REQUIRE(contains(run(home, split("drop7 screen e.toml --out run")).out, "two plies deep"));
  const Node stored = json_from(home, "review --run run --arm fair-d1 --games 2 --worst 1");
  CHECK(to_json(stored) ==
        to_json(json_from(
            home,
            "review --policy fair-d1 --weights w --seeds 0x01630000:2 --move-cap 8 --worst 1")));
  CHECK(stored.at("loss_per_move").real() > 0);
  CHECK(stored.at("worst").items().at(0).at("played").integer() !=
        stored.at("worst").items()[0].at("better").integer());
}

TEST_CASE("only a review by rollouts gives the most that a move can have lost") {
  const TempFolder home;
  const std::string review = "review --policy fair-d1 --seeds 0x01630000:2 --move-cap 6 --worst 0";
  const Node rolled = json_from(home, review + " --trials 14 --horizon 2 --plays-on fair-d1");
  CHECK(rolled.at("loss_per_move").real() > 0);
  CHECK(rolled.at("most_loss_per_move").real() > 0);
  CHECK(rolled.at("most_loss_per_move").real() != rolled.at("loss_per_move").real());
  CHECK_FALSE(contains(to_json(json_from(home, review)), "most_loss"));
  CHECK(contains(run(home, split("drop7 " + review + " --horizon 2")).err, "--trials"));
}

}  // namespace
}  // namespace drop7::analysis_test
