#include "ntuple/tables.h"

#include <algorithm>

#include "drop7/error.h"

namespace drop7 {
namespace {

// A radix sort, since a table may store tens of millions of entries.
void sort_by_index(std::vector<StoredEntry>& entries) {
  constexpr int kDigitBits = 10;
  constexpr std::uint32_t kDigits = 1 << kDigitBits;
  std::vector<StoredEntry> sorted(entries.size());
  for (int shift = 0; shift < 30; shift += kDigitBits) {
    std::array<std::size_t, kDigits + 1> starts{};
    for (const StoredEntry& entry : entries) ++starts[(entry.index >> shift) % kDigits + 1];
    for (std::uint32_t digit = 0; digit < kDigits; ++digit) starts[digit + 1] += starts[digit];
    for (const StoredEntry& entry : entries)
      sorted[starts[(entry.index >> shift) % kDigits]++] = entry;
    entries.swap(sorted);
  }
}

std::vector<StoredEntry> entries_of(const EntryStore& table, std::uint32_t size) {
  std::vector<StoredEntry> entries;
  table.for_each([&](const StoredEntry& entry) {
    if (entry.index >= size)
      throw UserError("the tables are damaged: an entry lies outside its table");
    entries.push_back(entry);
  });
  return entries;
}

// Joins neighbours with one index, which come from the two layers.
void merge_layers(std::vector<StoredEntry>& entries) {
  std::size_t kept = 0;
  for (const StoredEntry& entry : entries) {
    if (kept != 0 && entries[kept - 1].index == entry.index) {
      entries[kept - 1].bits ^= entry.bits;
    } else {
      entries[kept++] = entry;
    }
  }
  entries.resize(kept);
}

}  // namespace

Tables::Tables(Layout shape, float optimistic_rises)
    : layout(std::move(shape)),
      starting_value(layout.sum_of_value(optimistic_rises) /
                     static_cast<float>(layout.read_count())),
      blanks{float_bits(starting_value)},
      own(layout.table_count(), EntryStore::holding({}, false)) {}

int Tables::class_of(int table, std::uint32_t index) const {
  const TableShape& shape = layout.tables()[table];
  return entry_class(table, shape.phase_of(index), discs_in_pattern(index % shape.patterns));
}

std::uint32_t Tables::inherited_bits(int table, std::uint32_t index) const {
  return inherited[table].bits_of(index % layout.tables()[table].entries_per_bucket() + 1);
}

void Tables::set_blanks(std::vector<std::uint32_t> by_class) {
  blanks = std::move(by_class);
  if (std::ranges::adjacent_find(blanks, std::not_equal_to()) == blanks.end()) blanks.resize(1);
  blanks_vary_in_a_table = false;
  for (std::size_t i = 0; i < blanks.size(); ++i) {
    if (blanks[i] != blanks[i - i % kClassesPerTable]) blanks_vary_in_a_table = true;
  }
}

std::vector<std::uint32_t> Tables::blanks_by_class() const {
  std::vector<std::uint32_t> by_class = blanks;
  by_class.resize(layout.tables().size() * kClassesPerTable, blanks.front());
  return by_class;
}

std::uint64_t Tables::stored_count() const {
  std::uint64_t count = 0;
  for (const auto* layer : {&own, &inherited}) {
    for (const EntryStore& table : *layer) count += table.stored_count();
  }
  return count;
}

std::uint64_t Tables::touched_count() const {
  std::uint64_t count = 0;
  for (const EntryStore& table : own) {
    for (const Accumulators& sums : table.all_accumulators()) count += sums.absolute > 0 ? 1 : 0;
  }
  return count;
}

std::vector<StoredEntry> stored_weights(const Tables& tables, int table) {
  const TableShape& shape = tables.layout.tables()[table];
  // The sort is stable, so an entry of `own`, with its accumulators, comes before its inherited
  // one.
  std::vector<StoredEntry> entries = entries_of(tables.own[table], shape.entries);
  if (!tables.inherited.empty()) {
    const std::uint32_t step = shape.entries_per_bucket();
    for (const StoredEntry& entry : entries_of(tables.inherited[table], step)) {
      for (std::uint32_t index = entry.index; index < shape.entries; index += step) {
        entries.push_back({index, entry.bits});
      }
    }
  }
  sort_by_index(entries);
  merge_layers(entries);
  for (StoredEntry& entry : entries) entry.bits ^= tables.blank_bits(table, entry.index);
  return entries;
}

}  // namespace drop7
