#pragma once

// A set of tables. An entry's weight is, bit for bit,
//
//     its blank  XOR  what `inherited` stores for it  XOR  what `own` stores for it
//
// and an entry that is not stored counts as 0. So nothing is rounded, the edits change only blanks,
// and promotion shares one inherited table among all five fill buckets.

#include <bit>
#include <cstdint>
#include <vector>

#include "ntuple/layout.h"
#include "ntuple/sparse_table.h"

namespace drop7 {

constexpr float kOptimisticRises = 20;

inline std::uint32_t float_bits(float value) { return std::bit_cast<std::uint32_t>(value); }
inline float float_from_bits(std::uint32_t bits) { return std::bit_cast<float>(bits); }

// Entries with the same table, phase and number of occupied cells in the pattern make a class.
constexpr int kClassesPerTable = kMovesPerRise * (kMostPatternCells + 1);

constexpr int entry_class(int table, int phase, int discs) {
  return table * kClassesPerTable + phase * (kMostPatternCells + 1) + discs;
}

struct Tables {
  // Fresh tables, in which a board is worth `optimistic_rises`.
  explicit Tables(Layout shape, float optimistic_rises = kOptimisticRises);

  // `index` is within the table.
  int class_of(int table, std::uint32_t index) const;
  std::uint32_t blank_bits(int table, std::uint32_t index) const {
    return blanks[blanks.size() == 1 ? 0 : class_of(table, index)];
  }
  // The weight's bits, were the entry not in `own`.
  std::uint32_t underlying_bits(int table, std::uint32_t index) const;
  float weight(int table, std::uint32_t index) const {
    return float_from_bits(underlying_bits(table, index) ^ own[table].bits_of(index + 1));
  }
  // Whether underlying_bits() is blanks[0] for every entry.
  bool is_plain() const { return blanks.size() == 1 && inherited.empty(); }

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
  std::vector<SparseTable> own;        // one a table
  std::vector<SparseTable> inherited;  // none, or one a table, indexed without the fill bucket
};

// Every entry of a table that is stored in either layer, by rising index, with the bits of its
// whole weight. Throws UserError if an index lies outside the table.
std::vector<StoredEntry> stored_weights(const Tables& tables, int table);

}  // namespace drop7
