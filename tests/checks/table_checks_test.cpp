#include "checks/table_checks.h"

#include <doctest/doctest.h>

#include <ostream>

#include "ntuple/edits.h"
#include "tests/support/temp_folder.h"

namespace drop7::testing::table_checks_test {
namespace {

bool fails_with(const Check& check, std::string_view fault) {
  const CheckResult result = run_check(check);
  return !result.passed && contains(result.detail, fault);
}

TEST_CASE("the feature check sees indices cut to 32 bits, and a phase off by one") {
  const Layout wide("wide");
  CHECK(run_check(table_feature_check(wide, entries_read, 20)).passed);
  const auto narrow = [](const Tables& tables, const Position& position) {
    std::vector<std::uint64_t> entries = entries_read(tables, position);
    for (std::uint64_t& entry : entries) entry &= UINT32_MAX;
    return entries;
  };
  CHECK(fails_with(table_feature_check(wide, narrow, 20), "entries differ"));
  const auto late = [](const Tables& tables, const Position& given) {
    Position position = given;
    --position.moves_until_rise;
    return entries_read(tables, position);
  };
  CHECK(fails_with(table_feature_check(Layout("cols,phase=cols"), late, 20), "entries differ"));
}

TEST_CASE("the feature check sees a wrong edge, an unfolded table and a board that has not risen") {
  static std::string mistaken;
  const auto read = [](const Tables& /*tables*/, const Position& position) {
    return entries_read(Tables(Layout(mistaken)), position);
  };
  for (const auto& [layout, mistake] : {std::pair{"win23,fill=occ5", "win23,fill=occ:13:20:27:33"},
                                        {"rows+mirror", "rows"},
                                        {"heights2+risen", "heights2"},
                                        {"shape=dd", "shape=pp"}}) {
    mistaken = layout;
    CHECK(run_check(table_feature_check(Layout(layout), read, 200)).passed);
    mistaken = mistake;
    CHECK(fails_with(table_feature_check(Layout(layout), read, 200), "entries differ"));
  }
}

TEST_CASE("the growth check sees a table left behind, and tables that have not grown") {
  const Layout source("cols");
  const Layout layout("cols,fill=occ5");
  CHECK(run_check(growth_check(source, layout, grown_tables)).passed);
  const auto forgetful = [](const Tables& from, const Layout& to) {
    Tables tables = grown_tables(from, to);
    tables.inherited.back() = EntryStore::holding({}, false);
    return tables;
  };
  CHECK(fails_with(growth_check(source, layout, forgetful), "changes the value"));
  const auto one_bucket = [](const Tables& from, const Layout&) { return from; };
  CHECK(fails_with(growth_check(source, layout, one_bucket), "have not grown"));
}

TEST_CASE("the training check sees a run that depends on its chunks") {
  const std::uint64_t sound = published_run_fingerprint(12);
  CHECK(run_check(serial_training_check([&](std::uint64_t) { return sound; })).passed);
  const auto uneven = [&](std::uint64_t chunk_games) { return sound ^ (12 % chunk_games); };
  CHECK(fails_with(serial_training_check(uneven), "in chunks of 5 games"));
}

}  // namespace
}  // namespace drop7::testing::table_checks_test
