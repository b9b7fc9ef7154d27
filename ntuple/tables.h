#pragma once

// A set of tables. An entry's weight is, bit for bit,
//
//     its blank  XOR  what `inherited` stores for it  XOR  what `own` stores for it
//
// and an entry that is not stored counts as 0. So nothing is rounded, the edits change only blanks,
// and published tables that gain fill buckets share one inherited table among them.

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "ntuple/entry_store.h"
#include "ntuple/layout.h"

namespace drop7 {

constexpr float kOptimisticRises = 20;

inline std::uint32_t float_bits(float value) { return std::bit_cast<std::uint32_t>(value); }
inline float float_from_bits(std::uint32_t bits) { return std::bit_cast<float>(bits); }

// Entries with the same table, phase and number of discs in the pattern make a class.
constexpr int kMostClassDiscs = 8;
constexpr int kClassesPerTable = kMovesPerRise * (kMostClassDiscs + 1);

// Its digits that are not 0, up to the most that a class has.
constexpr int discs_in_pattern(std::uint32_t pattern) {
  int discs = 0;
  for (; pattern != 0; pattern /= 10) discs += static_cast<int>(pattern % 10 != 0);
  return std::min(discs, kMostClassDiscs);
}

constexpr int entry_class(int table, int phase, int discs) {
  return table * kClassesPerTable + phase * (kMostClassDiscs + 1) + discs;
}

// The blank of a family that was added to trained tables. It is -0, which changes no sum, and which
// no edit writes.
constexpr std::uint32_t kAddedBlank = 0x80000000;

// What a policy takes untouched entries to be worth, in rises. Of those that one board reads, the
// first is worth `first`, and each further one `step` more than the one before.
struct UntouchedPrice {
  float first;
  float step;
};

struct Tables {
  // Fresh tables, in which a board is worth `optimistic_rises`.
  explicit Tables(Layout shape, float optimistic_rises = kOptimisticRises);

  // `index` is within the table.
  int class_of(int table, std::uint32_t index) const;
  // Whether all entries of a table have one blank. It is then table_blank().
  bool has_table_blanks() const { return blanks.size() == 1 || !blanks_vary_in_a_table; }
  std::uint32_t table_blank(int table) const {
    return blanks[blanks.size() == 1 ? 0 : entry_class(table, 0, 0)];
  }
  std::uint32_t blank_bits(int table, std::uint32_t index) const {
    return has_table_blanks() ? table_blank(table) : blanks[class_of(table, index)];
  }
  // The weight's bits, were the entry not in `own`.
  std::uint32_t underlying_bits(int table, std::uint32_t index) const {
    return blank_bits(table, index) ^ (inherited.empty() ? 0 : inherited_bits(table, index));
  }
  std::uint32_t inherited_bits(int table, std::uint32_t index) const;
  float weight(int table, std::uint32_t index) const {
    return float_from_bits(underlying_bits(table, index) ^ own[table].bits_of(index + 1));
  }
  // Whether underlying_bits() is blanks[0] for every entry.
  bool is_plain() const { return blanks.size() == 1 && inherited.empty(); }
  // Otherwise no store in `own` is dense.
  bool allows_dense() const { return has_table_blanks() && inherited.empty(); }

  // Takes one blank a class, and keeps just one if they are all the same.
  void set_blanks(std::vector<std::uint32_t> by_class);
  std::vector<std::uint32_t> blanks_by_class() const;

  bool has_accumulators() const { return !own.front().all_accumulators().empty(); }
  std::uint64_t stored_count() const;
  // Of the entries with A > 0.
  std::uint64_t touched_count() const;

  Layout layout;
  float starting_value;
  std::vector<std::uint32_t> blanks;   // the bits of one for all entries, or of one a class
  bool blanks_vary_in_a_table = true;  // unless set_blanks() has found that they do not
  std::vector<EntryStore> own;         // one a table
  std::vector<EntryStore> inherited;   // none, or one a table, indexed without the fill bucket
  std::optional<UntouchedPrice> untouched{};  // for play alone; no file holds it
};

// Every entry of a table that is stored in either layer, by rising index, with the bits of its
// whole weight. Throws UserError if an index lies outside the table.
std::vector<StoredEntry> stored_weights(const Tables& tables, int table);

}  // namespace drop7
