#include "ntuple/edits.h"

#include <doctest/doctest.h>

#include <ostream>
#include <set>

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
  CHECK(entries.sum() == value);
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
  Tables tables = grown_tables(few_columns(), Layout("cols,phase=all,fill=occ5"));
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

TEST_CASE("tables cannot lose a shape or change their output as they grow") {
  CHECK_THROWS_WITH(grown_tables(few_columns(), Layout("rows")), doctest::Contains("lacks cols"));
  CHECK_THROWS_WITH(grown_tables(few_columns(), Layout("cols,phase=all,output=sigmoid")),
                    doctest::Contains("must keep output=sum"));
}

TEST_CASE("a family stays beside a new form that cannot hold it") {
  CHECK(grown_tables(Tables(Layout("cols,fill=hgt5")), Layout("cols,fill=occ5")).layout ==
        Layout("cols+fill=hgt5,cols+fill=occ5"));
  const Layout finer("cols,phase=all,fill=hgt:2:3:4:5:6");
  CHECK(grown_tables(Tables(Layout("cols,fill=hgt5")), finer).layout == finer);
}

TEST_CASE("an edit of grown tables leaves the added family at 0") {
  const Tables grown = grown_tables(few_columns(), Layout("cols,win22,phase=all"));
  CHECK(value_of(with_untouched_priced(grown, 1), opening_position()) == 7);
  CHECK_THROWS(require_unedited(with_untouched_priced(grown, 0)));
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
  for (const FillRow& row : touched_by_fill(Tables(Layout("rows")))) possible += row.possible;
  CHECK(possible == 7 * kPatterns);
}

TEST_CASE("the possible patterns of a drawn shape are those that boards show") {
  const Tables tables(Layout("shape=h.h/.x./x.x+columns=2+levels=0+mirror"));
  std::set<std::uint32_t> keys;
  BoardEntries entries;
  for (int number = 0; number < 64 * 10 * 64; ++number) {
    Position position;
    const auto stack = [&](int column, int height, int level, int content) {
      for (int l = 0; l < height; ++l)
        position.board.fill(cell_at(column, l), l == level ? content : kSolid);
    };
    const auto side = [&](int column, int code) { stack(column, (code + 8) / 9, 0, code % 9 + 1); };
    side(2, number % 64);
    side(4, number / 640);
    stack(3, number / 64 % 10 == 0 ? 0 : 2, 1, number / 64 % 10);
    find_entries(tables, position, entries);
    keys.insert(entries.keys[0]);
  }
  std::uint64_t possible = 0;
  for (const FillRow& row : touched_by_fill(tables)) possible += row.possible;
  CHECK(possible == keys.size());
}

TEST_CASE("reads are counted in their classes, and untouched ones apart") {
  Tables tables(Layout("cols"));
  set_weight(tables, 0, kSolid, 1);
  std::vector<FillRow> rows = touched_by_fill(tables);
  CHECK(count_reads(tables, std::array{opening_position()}, rows) == 1);
  CHECK(std::pair(rows[1].reads, rows[1].untouched_reads) == std::pair(7UL, 6UL));
}

TEST_CASE("a policy's price of untouched entries is the edit's, and may step with their number") {
  Tables tables = few_columns();
  const Position position = parse_position(std::string(35, '0') + "0000001" + "8888888", "1", "1");
  const auto value_at = [&](UntouchedPrice price) {
    Tables priced = tables;
    priced.untouched = price;
    float value = 0;
    evaluate_tables(priced, {&position, 1}, {&value, 1});
    return value;
  };
  set_weight(tables, 6, 18, 5);
  CHECK(value_at({0.3F, 0}) == value_of(with_untouched_priced(tables, 0.3F), position));
  CHECK(value_at({1, -1}) == 5 + (1 + 0 - 1 - 2 - 3 - 4));
}

}  // namespace
}  // namespace drop7::edits_test
