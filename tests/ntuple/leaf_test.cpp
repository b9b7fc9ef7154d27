#include "search/ntuple/leaf.h"

#include <doctest/doctest.h>

#include <ostream>

#include "drop7/error.h"
#include "search/policies.h"
#include "tests/support/golden.h"
#include "tests/support/temp_folder.h"

namespace drop7::testing::leaf_test {
namespace {

TEST_CASE("arms share one copy of a file, until it is replaced") {
  const TempFolder folder;
  const PolicySpec spec{"direct", folder / "tables"};
  const std::string sha256 =
      write_tables(spec.weights, {Tables(Layout("cols"))}, TableFormat::kMapped, false);
  const auto held = load_table_file(spec);
  CHECK(load_table_file({"ntuple-d3", folder / "." / "tables"}) == held);
  CHECK(make_policy(spec)->info().model_sha256 == sha256);

  write_tables(spec.weights, {Tables(Layout("rows"))}, TableFormat::kMapped, false);
  CHECK(load_table_file(spec)->model.tables.layout == Layout("rows"));
  CHECK(held->model.tables.layout == Layout("cols"));
}

TEST_CASE("table policies say what they read, and need a file") {
  for (const char* name : {"ntuple-direct", "ntuple-d2s7"}) {
    const PolicyInfo info = make_policy({name, source_path("tests/formats/tables-v1.d7t")})->info();
    CHECK(info.name == std::string(name) + " [model=" + info.model_sha256.substr(0, 8) + "]");
    CHECK(info.seeds_read == std::vector<SeedRange>{{0x01000000, 1}});
    CHECK_THROWS_WITH_AS(make_policy({name}), doctest::Contains("needs weights"), UserError);
    CHECK_THROWS_WITH_AS(make_policy({name, "no such file"}), doctest::Contains("no such file"),
                         UserError);
  }
}

}  // namespace
}  // namespace drop7::testing::leaf_test
