#include <doctest/doctest.h>

#include <map>
#include <ostream>

#include "base/runtime/parallel.h"
#include "drop7/seeded_game.h"
#include "ntuple/direct.h"
#include "tests/ntuple/sample_tables.h"
#include "train/tables/shared_tables.h"

namespace drop7::tables_storage_test {
namespace {

EntryStore empty_table() { return EntryStore::holding({}, true); }

// Returns the moves made.
int play_and_learn(TableUpdater& updater, std::uint32_t seed) {
  DirectPlayer player;
  SeededGame game(seed);
  updater.begin_game(game.position());
  while (!game.position().is_finished()) {
    const MoveResult move = game.play(player.choose(updater.tables(), game.position()).column);
    updater.learn(rises_paid(move), game.position());
  }
  return game.moves();
}

TEST_CASE("a table keeps every entry as it grows, in memory that follows their number") {
  EntryStore table = empty_table();
  std::map<std::uint32_t, std::uint32_t> expected;
  Mulberry32 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const std::uint32_t key = 1 + below(100'000, random.next()) * 1000;
    *table.claim_alone(key).bits = expected[key] = random.next();
  }
  std::map<std::uint32_t, std::uint32_t> found;
  table.for_each(
      [&](const StoredEntry& entry) { found[entry.index + 1] = table.bits_of(entry.index + 1); });
  CHECK(found == expected);
  CHECK(table.find(2).bits == nullptr);
  CHECK(table.groups().size() * kGroupSlots < 3 * expected.size());
}

TEST_CASE("a table that knows its size turns dense as it fills, and keeps every entry") {
  constexpr std::uint32_t kEntries = 1'000'000;
  EntryStore table = empty_table().trainable_copy(false, kEntries);
  CHECK_FALSE(table.is_dense());
  for (std::uint32_t key = kEntries; key != 0; key -= 20) *table.claim_alone(key).bits = key;
  CHECK(table.is_dense());
  std::uint32_t found = 0;
  table.for_each([&](const StoredEntry& entry) { found += entry.bits == entry.index + 1 ? 1 : 0; });
  CHECK(found == kEntries / 20);
  CHECK(table.stored_count() == found);
}

TEST_CASE("a full table refuses a claim, and a look-up in it ends") {
  const EntryStore table = empty_table();
  for (std::uint32_t key = 1; key <= kGroupSlots; ++key) CHECK(table.claim(key).bits != nullptr);
  CHECK(table.claim(99).bits == nullptr);
  CHECK(table.bits_of(99) == 0);
  CHECK(table.claim(3).bits == table.find(3).bits);
}

TEST_CASE("threads that claim the same keys get one slot for each") {
  constexpr std::uint32_t kKeys = 30'000;
  EntryStore table = empty_table();
  while (table.groups().size() * kGroupSlots < 2 * kKeys) table = table.grown();
  run_workers(8, [&](int) {
    for (std::uint32_t key = 1; key <= kKeys; ++key) {
      std::atomic_ref(*table.claim(key).bits).fetch_add(1);
    }
  });
  std::map<std::uint32_t, std::uint32_t> slots_by_claims;
  table.for_each([&](const StoredEntry& entry) { ++slots_by_claims[entry.bits]; });
  CHECK(slots_by_claims == std::map<std::uint32_t, std::uint32_t>{{8, kKeys}});
}

TEST_CASE("a thread goes on in the tables that another has grown") {
  SharedTables shared(Tables(Layout("cols")));
  TableUpdater waiting(shared, {});
  TableUpdater busy(shared, {});
  Position finished = opening_position();
  finished.moves_until_rise = 0;
  waiting.begin_game(opening_position());
  for (std::uint32_t seed = 0x01000000; seed < 0x01000010; ++seed) play_and_learn(busy, seed);

  const float before = shared.tables().weight(0, kSolid);
  waiting.learn(1000, finished);
  CHECK(shared.tables().weight(0, kSolid) > before);
}

TEST_CASE("entries past 2^32 have their own weights") {
  Tables tables(Layout("wide"));
  const int last = tables.layout.table_count() - 1;
  testing::set_weight(tables, last, 8888, 1);  // its bottom row is not all solid
  testing::set_weight(tables, last, 8080808, 5);
  REQUIRE(tables.layout.tables()[last].offset > UINT32_MAX);
  float expected = 0;
  for (int table = 0; table < last; ++table) expected += tables.starting_value;
  const Position opening = opening_position();
  float value = 0;
  evaluate_tables(tables, {&opening, 1}, {&value, 1});
  CHECK(value == expected + 5);
}

TEST_CASE("held updates reach the entry soon, and none is lost") {
  std::uint32_t bits = float_bits(1);
  Accumulators sums{0, 100};
  HeldUpdates held(50, 4);
  CHECK_FALSE(held.takes(49, 0.01F));
  CHECK_FALSE(held.takes(100, 0.5F));
  int writes = 0;
  for (int i = 0; i < 200; ++i) {
    const std::uint32_t before = bits;
    held.add({&bits, &sums}, 0, 0x1p-8F, 1, -2);
    writes += bits != before ? 1 : 0;
  }
  CHECK(writes == 4);
  held.write_all();
  CHECK(float_from_bits(bits) == 1 + 200 * 0x1p-8F);
  CHECK((sums.error == -400 && sums.absolute == 500));
}

}  // namespace
}  // namespace drop7::tables_storage_test
