#include "ntuple/edits.h"

#include <doctest/doctest.h>

#include <ostream>

#include "drop7/error.h"
#include "ntuple/census.h"
#include "ntuple/evaluate.h"
#include "tests/ntuple/sample_tables.h"

namespace drop7::edits_test {
namespace {

using testing::set_weight;

constexpr std::uint32_t kPatterns = 10'000'000;
constexpr std::uint32_t kBucket = 5 * kPatterns;

// In the first column's table: two patterns of two discs, one of three, and one in the next phase.
Tables few_columns() {
  Tables tables(Layout("cols,phase=all"));
  set_weight(tables, 0, 18, 1);
  set_weight(tables, 0, 28, 2);
  set_weight(tables, 0, 38, tables.starting_value);  // stored, yet untouched
  set_weight(tables, 0, 128, 7);
  set_weight(tables, 0, kPatterns + 18, 9);
  return tables;
}

float value_of(const Tables& tables, const Position& position) {
  float value = 0;
  evaluate_tables(tables, {&position, 1}, {&value, 1});
  BoardEntries entries;
  find_entries(tables, position, entries);
  CHECK(entries.value() == value);
  return value;
}

TEST_CASE("a price goes to every untouched entry and to no other") {
  for (const float price : {0.0F, 0.125F}) {
    const Tables tables = with_untouched_priced(few_columns(), price);
    CHECK(tables.weight(0, 18) == 1);
    CHECK(tables.weight(0, 38) == price);
    CHECK(tables.weight(6, 4 * kPatterns + 7777777) == price);
    CHECK(value_of(tables, opening_position()) == 7 * price);
    CHECK(tables.stored_count() == 4);
    CHECK_THROWS_WITH(with_class_means(tables), doctest::Contains("edited already"));
    CHECK_THROWS_WITH(with_untouched_priced(tables, 0), doctest::Contains("edited already"));
  }
}

TEST_CASE("classmean goes by table, phase and discs, and leaves an empty class alone") {
  const Tables tables = with_class_means(few_columns());
  CHECK(tables.weight(0, 18) == 1);
  CHECK(tables.weight(0, 38) == 1.5F);
  CHECK(tables.weight(0, 5000090) == 1.5F);
  CHECK(tables.weight(0, 777) == 7);
  CHECK(tables.weight(0, kPatterns + 77) == 9);
  CHECK(tables.weight(0, 7777) == tables.starting_value);
  CHECK(tables.weight(1, 18) == tables.starting_value);
  CHECK(tables.stored_count() == 2);  // the other two equal the means of their classes
  const Position position = parse_position(std::string(35, '0') + "4000005" + "8000008", "1", "1");
  CHECK(value_of(with_untouched_priced(tables, 0), position) == 1.5F);
}

TEST_CASE("promotion stores nothing new, and edits see through it") {
  Tables tables = promoted(few_columns(), Layout("cols,phase=all,fill=occ5"));
  CHECK(tables.stored_count() == 5);
  for (std::uint32_t bucket = 0; bucket < 5; ++bucket)
    CHECK(tables.weight(0, bucket * kBucket + 128) == 7);

  set_weight(tables, 0, kBucket + 128, 12);
  set_weight(tables, 0, kBucket + 18, tables.starting_value);
  const Tables edited = with_class_means(tables);
  CHECK(edited.weight(0, 128) == 7);
  CHECK(edited.weight(0, kBucket + 128) == 12);
  CHECK(edited.weight(0, 3 * kBucket + 777) == 8);
  CHECK(edited.weight(0, 18) == 1);
  CHECK(edited.weight(0, kBucket + 18) == doctest::Approx(14.0 / 9));
  CHECK(edited.stored_count() <= tables.stored_count());
}

TEST_CASE("promotion only adds fill buckets") {
  CHECK_THROWS_AS(promoted(few_columns(), Layout("cols,fill=occ5")), UserError);
  CHECK_THROWS_AS(promoted(few_columns(), Layout("cols,phase=all")), UserError);
  CHECK_THROWS_AS(promoted(Tables(Layout("cols,fill=hgt5")), Layout("cols,fill=occ5")), UserError);
}

TEST_CASE("touched by fill counts patterns that a board can show") {
  const std::vector<FillRow> columns = touched_by_fill(few_columns());
  REQUIRE(columns.size() == 5 * 8);
  CHECK(columns[2].moves_until_rise == 1);
  CHECK(columns[2].discs == 2);
  CHECK(columns[2].possible == 7 * 81);
  CHECK(columns[2].census.touched == 2);
  CHECK(columns[2].census.mean() == 1.5);
  CHECK(columns[8 + 2].census.mean() == 9);

  std::uint64_t possible = 0;
  for (const FillRow& row : touched_by_fill(Tables(Layout("rows,win23")))) possible += row.possible;
  CHECK(possible == 7 * kPatterns);
}

}  // namespace
}  // namespace drop7::edits_test
