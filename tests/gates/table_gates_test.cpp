#include "gates/table_gates.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <ostream>

#include "ntuple/edits.h"
#include "tests/support/temp_folder.h"

namespace drop7::testing::table_gates_test {
namespace {

bool fails_with(const Gate& gate, std::string_view fault) {
  const GateResult result = run_gate(gate);
  return !result.passed && contains(result.detail, fault);
}

TEST_CASE("the feature gate sees indices cut to 32 bits, and a phase off by one") {
  const Layout wide("wide");
  CHECK(run_gate(table_feature_gate(wide, entries_read, 20)).passed);
  const auto narrow = [](const Tables& tables, const Position& position) {
    std::vector<std::uint64_t> entries = entries_read(tables, position);
    for (std::uint64_t& entry : entries) entry &= UINT32_MAX;
    return entries;
  };
  CHECK(fails_with(table_feature_gate(wide, narrow, 20), "entries differ"));
  const auto late = [](const Tables& tables, const Position& given) {
    Position position = given;
    --position.moves_until_rise;
    return entries_read(tables, position);
  };
  CHECK(fails_with(table_feature_gate(Layout("cols,phase=cols"), late, 20), "entries differ"));
}

TEST_CASE("the bucket gate sees a wrong boundary, and a bucket that a mirror changes") {
  const Layout occupied("win23,fill=occ5");
  CHECK(run_gate(fill_bucket_gate(occupied, &Layout::fill_bucket)).passed);
  const auto early = [](const Layout&, const Board& board) {
    return std::clamp((board.disc_count() + 1) / 7 - 1, 0, 4);
  };
  CHECK(fails_with(fill_bucket_gate(occupied, early), "bucket differs"));
  const auto one_sided = [](const Layout& layout, const Board& board) {
    return is_canonical(board) ? layout.fill_bucket(board) : 0;
  };
  CHECK(fails_with(fill_bucket_gate(Layout("win23,fill=hgt5"), one_sided), "bucket differs"));
}

TEST_CASE("the promotion gate sees a table left behind, and buckets that are not separate") {
  const Layout layout("cols,fill=occ5");
  CHECK(run_gate(promotion_gate(layout, promoted)).passed);
  const auto forgetful = [](const Tables& source, const Layout& to) {
    Tables tables = promoted(source, to);
    tables.inherited.back() = EntryStore::holding({}, false);
    return tables;
  };
  CHECK(fails_with(promotion_gate(layout, forgetful), "changes the value"));
  const auto one_bucket = [](const Tables& source, const Layout&) { return source; };
  CHECK(fails_with(promotion_gate(layout, one_bucket), "does not separate"));
}

TEST_CASE("the training gate sees a run that depends on its chunks") {
  const std::uint64_t sound = published_run_fingerprint(12);
  CHECK(run_gate(serial_training_gate([&](std::uint64_t) { return sound; })).passed);
  const auto uneven = [&](std::uint64_t chunk_games) { return sound ^ (12 % chunk_games); };
  CHECK(fails_with(serial_training_gate(uneven), "in chunks of 5 games"));
}

}  // namespace
}  // namespace drop7::testing::table_gates_test
