#pragma once

// How much of the tables training has reached.

#include <array>
#include <span>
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

// One class of entries, in all of a family's tables.
struct FillRow {
  int family;            // in the layout
  int moves_until_rise;  // 0 for tables without phases
  int discs;
  std::uint64_t possible = 0;  // entries whose discs rest on each other, as a board's do
  ClassCensus census{};
  std::uint64_t reads = 0;  // see count_reads()
  std::uint64_t untouched_reads = 0;
};

// Touched by fill: a row for each family, phase and number of discs that a pattern can have.
std::vector<FillRow> touched_by_fill(const Tables& tables);

// Adds to those rows the entries that the boards read. Returns how many of the boards read an
// untouched one.
std::uint64_t count_reads(const Tables& tables, std::span<const Position> boards,
                          std::vector<FillRow>& rows);

}  // namespace drop7
