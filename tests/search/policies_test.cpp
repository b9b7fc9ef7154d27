#include "search/policies.h"

#include <doctest/doctest.h>

#include <cmath>
#include <ostream>

#include "drop7/error.h"
#include "play/game.h"
#include "search/fair/leaf.h"
#include "search/registry.h"
#include "search/root.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"

namespace drop7::policies_test {
namespace {

Position lopsided() {
  return parse_position("0000000000000000000003000000560000089700048888988", "4", "2");
}

template <class Work>
std::string refusal(const Work& work) {
  try {
    work();
  } catch (const UserError& error) {
    return error.what();
  }
  return "no refusal";
}

void check_refused(const PolicySpec& spec, const std::string& cause) {
  const std::string message = refusal([&] { make_policy(spec); });
  CHECK_MESSAGE(testing::contains(message, cause), spec.policy, ": ", message);
}

// A model that must not be read.
class ForbiddenLeaf final : public Leaf {
  void evaluate(std::span<const Position> /*positions*/,
                std::span<double> /*values*/) const override {
    throw std::logic_error("the model was read");
  }
  bool reads_next_disc() const override { return false; }
};

}  // namespace

TEST_CASE("a policy's name may be in any case, and is given back in full") {
  CHECK(make_policy({" Fair-D3 "})->info().name == "fair-d3s7");
  CHECK(make_policy({"fair-d8s1024"})->info().name == "fair-d8s1024");
  CHECK(load_leaf({"FAIR-d2s5"}).info.name == "fair");
  CHECK(policy_kind("direct").leaf == "ntuple");
  CHECK(policy_kind("best").leaf == "value");
  CHECK(policy_kind("value-d2s5").shape.value().strata == 5);
}

TEST_CASE("a bad name or setting is refused with its cause") {
  check_refused({"fiar-d4s5"}, "did you mean 'fair-d4s5'");
  check_refused({"bset"}, "did you mean 'best'");
  for (const char* name :
       {"", "fair", "fair-", "fair-d", "fair-d3s", "fair-d3x", "fair-d-1", "fair-direct"}) {
    check_refused({name}, "unknown policy");
  }
  for (const char* name : {"fair-d0", "fair-d9", "fair-d99999999999999999999"}) {
    check_refused({name}, "depth must be from 1 to 8");
  }
  check_refused({"fair-d2s0"}, "strata must be from 1 to 1024");
  check_refused({"fair-d2s1025"}, "strata must be from 1 to 1024");
  check_refused({.policy = "fair-d2", .search_threads = 0}, "threads");
  check_refused({.policy = "fair-d2", .blend = 0.5}, "takes no blend");
  check_refused({.policy = "value-direct", .blend = 0.5}, "takes no blend");
  check_refused({.policy = "value-d1", .blend = 1.5}, "from 0 to 1");
  check_refused({.policy = "value-d1", .weights = "missing.d7n", .blend = 0}, "missing.d7n");
  check_refused({.policy = "fair-d2", .effort = "deep"}, "takes no effort");
  check_refused({.policy = "fair-d2", .parameters = {{"roughnes", 1}}}, "did you mean 'roughness'");
  check_refused({.policy = "fair-d2", .parameters = {{"roughness", NAN}}}, "must be from");
}

TEST_CASE("a weights file sets its terms, and parameters override it") {
  const auto file = testing::source_path("tests/formats/fair-weights.txt");
  const LoadedLeaf usual = load_leaf({"fair"});
  const LoadedLeaf changed = load_leaf({"fair", file});
  CHECK(usual.info.parameters.size() == kBias);
  CHECK(usual.info.model_sha256.empty());
  CHECK(changed.info.model_sha256.size() == 64);
  CHECK(changed.info.parameters.at("solid_cells") == -620);
  // Seven open columns at 20 more, and a roughness of 4 at -10.
  CHECK(changed.leaf->value_of(lopsided()) - usual.leaf->value_of(lopsided()) ==
        doctest::Approx(100));
  const PolicySpec back{
      .policy = "fair", .weights = file, .parameters = {{"Open_Columns", 180}, {"roughness", 0}}};
  CHECK(load_leaf(back).leaf->value_of(lopsided()) == usual.leaf->value_of(lopsided()));
}

TEST_CASE("a weights file is read as people save it") {
  const testing::TempFolder folder;
  const auto file = folder.write(
      "w", "\xef\xbb\xbf# caf\xc3\xa9\r\n\r\n\tROUGHNESS\t-1_000.5 # x\r\nheight_load = +2e1");
  const auto parameters = load_leaf({"fair", file}).info.parameters;
  CHECK(parameters.at("roughness") == -1000.5);
  CHECK(parameters.at("height_load") == 20);
}

TEST_CASE("a weights file may be two columns of a spreadsheet") {
  for (const char* text :
       {"My weights\n\nTerm,Weight\nroughness,-1.5\n,\n", "roughness;-1,5;;",
        "roughness\t\u22121,5", "\"roughness\",\"-1,5\"", "'roughness': -1.5E+00,"}) {
    CAPTURE(text);
    CHECK(parse_fair_weights(text, "w")[kRoughness] == -1.5);
  }
}

TEST_CASE("a faulty weights file is refused at its line") {
  const auto message = [](const char* text) {
    return refusal([&] { parse_fair_weights(text, "w"); });
  };
  CHECK(message("\nroughnes 1") ==
        "w, line 2: the fair leaf has no term 'roughnes'; did you mean 'roughness'?");
  CHECK(message("roughness 1\nRoughness 2") == "w, line 2: roughness is already set on line 1");
  CHECK(message("# nothing\n\n") == "w is empty of weights");
  CHECK(testing::contains(message("roughness,1,5"), "line 1: expected a term"));
  CHECK(testing::contains(message("roughness\t1,500"), "thousands or decimals"));
  CHECK(message("roughness nan") == "w, line 1: 'nan' is not a number");
  CHECK(testing::contains(message("roughness 1e300"), "line 1: roughness must be from"));
  CHECK(testing::contains(message("roughness 1 000"), "line 1: expected a term"));
}

TEST_CASE("a blend mixes the two leaves") {
  const double fair = load_leaf({"fair"}).leaf->value_of(lopsided());
  const double model = load_leaf({"value"}).leaf->value_of(lopsided());
  const LoadedLeaf blended = load_leaf({.policy = "value-d2", .blend = 0.25});
  CHECK(blended.leaf->value_of(lopsided()) == 0.75 * fair + 0.25 * model);
  CHECK(blended.info.parameters.at("blend") == 0.25);
}

TEST_CASE("a registered leaf gets its names, and a blend of 0 never reads it") {
  const LeafFamily family{"forbidden", {.blend = true}, [](const PolicySpec&) {
                            return LoadedLeaf{std::make_shared<ForbiddenLeaf>(), {"forbidden"}};
                          }};
  register_leaf(family);
  CHECK_THROWS_AS(register_leaf(family), UserError);
  CHECK_THROWS_AS(make_policy({"forbidden-d2"})->decide(lopsided()), std::logic_error);
  const Decision fair = make_policy({"fair-d2"})->decide(lopsided());
  CHECK(make_policy({.policy = "forbidden-d2", .blend = 0})->decide(lopsided()).values ==
        fair.values);
}

TEST_CASE("limiting the columns leaves their values as they were") {
  const auto policy = make_policy({"fair-d3s3"});
  for (const Position& position : {lopsided(), mirrored(lopsided())}) {
    const Decision whole = policy->decide(position);
    const ColumnSet others = 0b0111011 & ~(1 << whole.column);
    const Decision limited = policy->decide_among(position, others);
    CHECK(contains(others, limited.column));
    for (int column = 0; column < kColumns; ++column) {
      CHECK(limited.values[column] ==
            (contains(others, column) ? whole.values[column] : std::nullopt));
    }
  }
}

TEST_CASE("a policy declares exactly the parameters that it records") {
  // A bias is recorded only where it is set.
  const std::map<std::string, double> bias = {{"bias", 0}};
  for (const PolicySpec& spec : {PolicySpec{"fair-d1", "", {}, "", bias},
                                 {"value-selective"},
                                 {"value-tree", testing::source_path("tests/formats/value-v1.d7n")},
                                 {"value-d1", "", 0.5, "", bias}}) {
    std::map<std::string, double> recorded = make_policy(spec)->info().parameters;
    for (const Parameter& parameter : policy_parameters(spec.policy)) {
      CHECK_NOTHROW(parameter.require_within(recorded.at(parameter.name)));
      check_refused({.policy = spec.policy, .parameters = {{parameter.name, 2 * parameter.most}}},
                    "must be from");
      recorded.erase(parameter.name);
    }
    CHECK(recorded.empty());
  }
}

TEST_CASE("a leaf of points to come gets the selective search, until its name is dropped") {
  register_leaf({.name = "mine",
                 .load = [](const PolicySpec&) { return load_leaf({"value"}); },
                 .points_to_come = true});
  const auto mine = make_policy({.policy = "mine-selective", .effort = "quick"});
  CHECK(make_policy({"mine-direct"})->decide(lopsided()).values ==
        make_policy({"value-direct"})->decide(lopsided()).values);
  unregister_name("Mine");
  check_refused({"mine-d1"}, "unknown policy");
  CHECK(mine->decide(lopsided()).values ==
        make_policy({.policy = "value-selective", .effort = "quick"})->decide(lopsided()).values);
}

}  // namespace drop7::policies_test
