#pragma once

// How much of the tables training has reached.

#include <array>
#include <string_view>
#include <vector>

#include "ntuple/tables.h"

namespace drop7 {

struct ClassCensus {
  double mean() const { return sum / static_cast<double>(touched); }

  std::uint64_t touched = 0;  // entries that differ from the class's blank
  double sum = 0;             // of their weights
};

// Indexed by entry_class(0, phase, discs), over all fill buckets.
std::array<ClassCensus, kClassesPerTable> take_census(const Tables& tables, int table);

struct FillRow {
  std::string_view family;  // rows or cols
  int moves_until_rise;     // 0 for tables without phases
  int discs;
  std::uint64_t possible;  // entries that a board can read, in all the family's tables
  ClassCensus census;
};

// Touched by fill: a row for each family, phase and number of discs. Empty for a layout with
// neither rows nor columns.
std::vector<FillRow> touched_by_fill(const Tables& tables);

}  // namespace drop7
