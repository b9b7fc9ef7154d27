#pragma once

// Boards' values, in rises. Safe on many threads, also while others train the same tables.

#include <array>
#include <span>

#include "ntuple/tables.h"

namespace drop7 {

// Quickest when neighbours in `positions` are alike, as the children of one position are.
void evaluate_tables(const Tables& tables, std::span<const Position> positions,
                     std::span<float> rises);

// The entries that one board reads, one a table.
struct BoardEntries {
  float value() const {
    float sum = 0;
    for (int table = 0; table < count; ++table) {
      sum += float_from_bits(underlying[table] ^ slots[table].stored_bits());
    }
    return sum;
  }

  int count = 0;
  std::array<std::uint32_t, kMostTables> keys{};        // the index in the table, plus 1
  std::array<Slot, kMostTables> slots{};                // in `own`
  std::array<std::uint32_t, kMostTables> underlying{};  // see Tables::underlying_bits
};

void find_entries(const Tables& tables, const Position& position, BoardEntries& entries);

}  // namespace drop7
