#pragma once

// Boards' values, in rises. Safe on many threads, also while others train the same tables.

#include <array>
#include <span>

#include "ntuple/tables.h"

namespace drop7 {

// Quickest when neighbours in `positions` are alike, as the children of one position are.
void evaluate_tables(const Tables& tables, std::span<const Position> positions,
                     std::span<float> rises);

// The keys that a few boards read. A key is an entry's index in its table, plus 1.
struct BoardKeys {
  static constexpr std::size_t kMostBoards = 8;

  const std::uint32_t* of_read(int read) const { return &keys[read * stride]; }  // by board

  std::size_t stride;
  std::array<std::uint32_t, kMostReads * kMostBoards> keys;
};

void find_keys(const Layout& layout, std::span<const Position> positions, BoardKeys& found);

// The entries that one board reads, in the layout's order.
struct BoardEntries {
  float sum() const {
    float total = 0;
    for (int read = 0; read < count; ++read)
      total += float_from_bits(underlying[read] ^ slots[read].stored_bits());
    return total;
  }

  int count = 0;
  std::array<std::uint32_t, kMostReads> keys{};
  std::array<Slot, kMostReads> slots{};                // in `own`
  std::array<std::uint32_t, kMostReads> underlying{};  // see Tables::underlying_bits
};

void find_entries(const Tables& tables, const Position& position, BoardEntries& entries);

}  // namespace drop7
