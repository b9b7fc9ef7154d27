#include "ntuple/census.h"

namespace drop7 {
namespace {

// A disc has one of nine contents. In a column the discs are the lowest cells; in a row, any.
std::uint64_t possible_patterns(bool is_row, int discs) {
  std::uint64_t count = 1;
  for (int i = 0; i < discs; ++i) count = is_row ? count * 9 * (kColumns - i) / (i + 1) : count * 9;
  return count;
}

void add_family(const Tables& tables, int first_table, std::vector<FillRow>& rows) {
  const TableShape& shape = tables.layout.tables()[first_table];
  const TableFamily& family = kTableFamilies[shape.family];
  std::vector<std::array<ClassCensus, kClassesPerTable>> counts;
  counts.reserve(family.tables());
  for (int i = 0; i < family.tables(); ++i) counts.push_back(take_census(tables, first_table + i));
  const std::uint64_t copies = family.tables() * (shape.entries / shape.entries_per_bucket());
  for (int phase = 0; phase < static_cast<int>(shape.phases); ++phase) {
    for (int discs = 0; discs <= family.cells(); ++discs) {
      FillRow row{family.name,
                  shape.phases == 1 ? 0 : phase + 1,
                  discs,
                  copies * possible_patterns(family.tall == 1, discs),
                  {}};
      for (const auto& table : counts) {
        row.census.touched += table[entry_class(0, phase, discs)].touched;
        row.census.sum += table[entry_class(0, phase, discs)].sum;
      }
      rows.push_back(row);
    }
  }
}

}  // namespace

std::array<ClassCensus, kClassesPerTable> take_census(const Tables& tables, int table) {
  std::array<ClassCensus, kClassesPerTable> counts{};
  for (const StoredEntry& entry : stored_weights(tables, table)) {
    if (entry.bits == tables.blank_bits(table, entry.index) ||
        entry.bits == float_bits(tables.starting_value))
      continue;
    ClassCensus& census = counts[tables.class_of(table, entry.index) % kClassesPerTable];
    ++census.touched;
    census.sum += float_from_bits(entry.bits);
  }
  return counts;
}

std::vector<FillRow> touched_by_fill(const Tables& tables) {
  std::vector<FillRow> rows;
  for (int table = 0; table < tables.layout.table_count();) {
    const TableFamily& family = kTableFamilies[tables.layout.tables()[table].family];
    if (family.wide == 1 || family.tall == 1) add_family(tables, table, rows);
    table += family.tables();
  }
  return rows;
}

}  // namespace drop7
