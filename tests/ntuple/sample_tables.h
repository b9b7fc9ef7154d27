#pragma once

#include "drop7/random.h"
#include "ntuple/tables.h"

namespace drop7::testing {

inline void set_weight(Tables& tables, int table, std::uint32_t index, float weight) {
  if (tables.own[table].all_accumulators().empty()) {
    tables.own[table] = tables.own[table].trainable_copy(false);
  }
  const Slot slot = tables.own[table].claim_alone(index + 1);
  *slot.bits = float_bits(weight) ^ tables.underlying_bits(table, index);
  *slot.accumulators = {weight, 2};
}

// Gives each table this many entries at random, and its first and last.
inline Tables random_tables(const Layout& layout, int entries) {
  Tables tables(layout);
  Mulberry32 random(7);
  for (int table = 0; table < layout.table_count(); ++table) {
    const std::uint32_t size = layout.tables()[table].entries;
    for (int i = 0; i < entries + 2; ++i) {
      const std::uint32_t index = i < 2 ? i * (size - 1) : below(size, random.next());
      set_weight(tables, table, index, static_cast<float>(random.next()) * 0x1p-32F - 0.5F);
    }
  }
  return tables;
}

}  // namespace drop7::testing
