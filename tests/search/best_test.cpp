#include <doctest/doctest.h>

#include "drop7/error.h"
#include "play/saved/game_file.h"
#include "search/named/names.h"
#include "search/policies.h"
#include "search/spelling.h"
#include "tests/support/golden.h"

namespace drop7::best_test {
namespace {

PolicySpec spec_of(const std::string& text, const char* weights = nullptr) {
  PolicySpec spec = parse_policy(text);
  if (weights != nullptr) spec.weights = testing::source_path(weights);
  return spec;
}

PolicyInfo info_of(const std::string& text, const char* weights = nullptr) {
  return make_policy(spec_of(text, weights))->info();
}

std::string moves_of(const PolicySpec& spec) {
  return game_by(*make_policy(spec), {.round = gauntlets()[3]}, {.move_cap = 30}).checksum();
}

void check_efforts(const std::string& name, const char* weights,
                   const std::array<std::string, 3>& checksums) {
  CHECK(moves_of(spec_of(name + " effort=quick", weights)) == checksums[0]);
  CHECK(moves_of(spec_of(name, weights)) == checksums[1]);
  CHECK(moves_of(spec_of(name + " effort=deep", weights)) == checksums[2]);
}

TEST_CASE("best keeps its moves at each effort") {
  check_efforts("best", nullptr, {"26130e5f3a4130d8", "2c4316e01b6da966", "bf92e26fb36e6713"});
}

TEST_CASE("the selective search over the older network keeps its moves at each effort") {
  check_efforts("value-selective", "models/value.d7n",
                {"553c0bc40117ff7b", "5cfb02c24dfc3b79", "8c9b92933ec6872c"});
}

TEST_CASE("best is value-tree over any network") {
  for (const char* weights : {"models/best.d7n", "models/value.d7n"}) {
    CHECK(info_of("best", weights).plays == "value-tree");
    CHECK(moves_of(spec_of("best effort=quick", weights)) ==
          moves_of(spec_of("value-tree effort=quick", weights)));
  }
}

TEST_CASE("there is one built-in network") {
  const std::string best = info_of("best", "models/best.d7n").model_sha256;
  for (const char* name : {"best", "value-tree", "value-selective", "value-direct", "value-d2"})
    CHECK(info_of(name).model_sha256 == best);
  for (const char* name : {"best", "value"}) CHECK(load_judge({name}).info.model_sha256 == best);
}

TEST_CASE("best takes its efforts and parameters, and refuses others") {
  CHECK(info_of("best").parameters == info_of("best effort=Normal").parameters);
  CHECK(info_of("best price=3").parameters.at("price") == 3);
  CHECK(info_of("best").repeatable);
  CHECK_FALSE(info_of("best move_ms=5").repeatable);
  CHECK_THROWS_AS(info_of("best effort=hard"), UserError);
  CHECK_THROWS_WITH(info_of("best max_work=1e8"), doctest::Contains("must be from"));
  CHECK_THROWS_WITH(info_of("best max_work=7.5"), doctest::Contains("a whole number"));
  CHECK_THROWS_WITH(info_of("best paths=7"), doctest::Contains("no parameter 'paths'"));
  CHECK_THROWS_WITH(info_of("best leaf_error=9"),
                    doctest::Contains("needs weights that predict no"));
  CHECK_THROWS_WITH(info_of("best-1"), doctest::Contains("unknown policy"));
}

TEST_CASE("a judge is a leaf, and takes no search's settings") {
  for (const char* text : {"value-d2", "value-tree", "best effort=quick", "best price=3"})
    CHECK_THROWS_AS(load_judge(parse_policy(text)), UserError);
}

}  // namespace
}  // namespace drop7::best_test
