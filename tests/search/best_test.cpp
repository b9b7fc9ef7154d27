#include "search/named/best.h"

#include <doctest/doctest.h>

#include "drop7/error.h"
#include "play/game.h"
#include "search/policies.h"
#include "tests/support/golden.h"

namespace drop7 {
namespace {

using Parameters = std::map<std::string, double>;

PolicyInfo info_of(const PolicySpec& spec) { return make_policy(spec)->info(); }

std::string moves_of(const PolicySpec& spec) {
  TrajectoryChecksum moves;
  play_round(*make_policy(spec), gauntlet(1),
             {.move_cap = 40, .on_move = [&](const PlayedMove& move) { moves.add(move); }});
  return moves.text();
}

TEST_CASE("best is the tree search over models/best.d7n") {
  const std::filesystem::path network = testing::source_path("models/best.d7n");
  const PolicySpec best{.policy = "best", .effort = "quick"};
  const PolicySpec tree{.policy = "value-tree", .weights = network, .effort = "quick"};
  CHECK(info_of(best).model_sha256 == info_of(tree).model_sha256);
  CHECK(info_of(best).seeds_read == info_of(tree).seeds_read);
  CHECK(moves_of(best) == moves_of(tree));
  CHECK(info_of({"best", network}).parameters == info_of({"value-tree", network}).parameters);
}

TEST_CASE("best takes its efforts and parameters, and refuses others") {
  const auto info = [](const std::string& effort, const Parameters& set) {
    return info_of({.policy = "best", .effort = effort, .parameters = set});
  };
  CHECK(info("", {}).parameters == info("Normal", {}).parameters);
  CHECK(info("quick", {}).parameters != info("deep", {}).parameters);
  CHECK(info("", {{"price", 3}}).parameters.at("price") == 3);
  CHECK(info("", {{"margin", 0.25}}).parameters.at("margin") == 0.25);
  CHECK(info("", {{"max_work", 1e8}}).parameters.at("max_work") == 2e7);
  CHECK(info("", {}).repeatable);
  CHECK_FALSE(info("", {{"move_ms", 5}}).repeatable);
  CHECK_THROWS_AS(info("hard", {}), UserError);
  CHECK_THROWS_AS(info("", {{"depth", 99}}), UserError);
  CHECK_THROWS_WITH(info("", {{"paths", 7}, {"price", 3}}),
                    doctest::Contains("with 'paths' best plays the selective one"));
}

TEST_CASE("best-1 plays, at each effort, as `best` did in version 1.0.0") {
  const std::map<std::string, std::string> expected = {
      {"quick", "ba97029d650d2eb7"}, {"normal", "ba97029d650d2eb7"}, {"deep", "7f0fad95d3ca9056"}};
  for (const auto& [effort, checksum] : expected)
    CHECK(moves_of({.policy = "best-1", .effort = effort}) == checksum);
}

TEST_CASE("best is best-1 with that one's network, parameters or record") {
  for (const char* effort : {"quick", "normal", "deep"}) {
    const PolicyInfo first = info_of({.policy = "best-1", .effort = effort});
    const PolicySpec best{.policy = "Best", .effort = effort};
    PolicySpec with_network = best;
    with_network.weights = testing::source_path("models/value.d7n");
    PolicySpec with_parameter = best;
    with_parameter.parameters = {{"Depth", 8}};
    for (const PolicySpec& spec :
         {with_network, with_parameter, with_search_of(first.parameters, best),
          with_search_of(first.parameters, with_parameter)}) {
      const PolicyInfo info = info_of(spec);
      CHECK(info.name == info_of(best).name);
      CHECK(info.parameters == first.parameters);
      CHECK(info.model_sha256 == first.model_sha256);
      CHECK(info.usual_beta == first.usual_beta);
    }
    CHECK(with_search_of(info_of(best).parameters, best).parameters.empty());
    CHECK(with_search_of(first.parameters, {"value-tree"}).parameters.empty());
  }
}

}  // namespace
}  // namespace drop7
