// What is set on a policy changes its answers, and shows in its label.

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "checks/check.h"
#include "drop7/error.h"
#include "search/registry.h"
#include "search/spelling.h"
#include "tests/support/golden.h"

namespace drop7::settings_test {
namespace {

bool answers_differ(const Policy& a, const Policy& b) {
  return std::ranges::any_of(sample_positions(60), [&](const Position& position) {
    const Decision first = a.decide(position);
    const Decision second = b.decide(position);
    return first.values != second.values || first.work != second.work;
  });
}

TEST_CASE("every parameter that a policy declares changes its answers") {
  const std::filesystem::path older = testing::source_path("models/value.d7n");
  for (const PolicySpec& usual : {PolicySpec{"fair-d1"},
                                  {"value-d1", {}, {}, {}, {{"blend", 0.5}}},
                                  {"value-direct"},
                                  {"value-selective"},
                                  {"value-tree", older, {}, "quick"}}) {
    const auto before = make_policy(usual);
    for (const Parameter& parameter : policy_parameters(usual.policy)) {
      const auto moves_it = [&](double value) {
        PolicySpec spec = usual;
        spec.parameters[parameter.name] = value;
        return answers_differ(*before, *make_policy(spec));
      };
      CAPTURE(usual.policy);
      CAPTURE(parameter.name);
      CHECK(
          (moves_it(std::max(parameter.least, 1e-3)) || moves_it(std::min(parameter.most, 30.0))));
    }
  }
}

TEST_CASE("a one-ply policy refuses the parameters of later plies") {
  CHECK_THROWS_WITH(make_policy(parse_policy("value-direct paths=7")),
                    doctest::Contains("no parameter"));
  CHECK_THROWS_WITH(make_policy({"value-d1", {}, 0.5, {}, {{"blend", 0.2}}}),
                    doctest::Contains("set twice"));
}

TEST_CASE("players that differ have different labels") {
  std::set<std::string> labels;
  const auto add = [&](const PolicySpec& spec) {
    CHECK(labels.insert(make_policy(spec)->info().name).second);
  };
  for (const char* text :
       {"best", "best effort=quick", "best price=3", "best price=3.0001", "best drift=3",
        "value-d2", "value-d2 blend=0.5", "value-d2 blend=0.5 bias=1", "fair-d2 roughness=-1",
        "best drift=1 price=1 optimism=2 noise_7=0 noise_49=0",
        "best drift=1 price=1 optimism=2 noise_7=0 noise_49=1"})
    add(parse_policy(text));
  for (const char* weights : {"tests/formats/value-v1.d7n", "tests/formats/value-error-v1.d7n"})
    add({"best", testing::source_path(weights)});
  CHECK(labels.contains("best (normal)"));
  CHECK(labels.contains("fair-d2s7 [roughness=-1]"));
}

TEST_CASE("a name that means something already cannot be registered") {
  for (const char* name : {"best", "random", "value-tree", "ntuple-selective"})
    CHECK_THROWS_WITH(register_policy({.name = name}), doctest::Contains("not free"));
  CHECK_THROWS_AS(register_leaf({.name = "greedy"}), UserError);
}

}  // namespace
}  // namespace drop7::settings_test
