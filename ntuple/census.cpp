#include "ntuple/census.h"

#include <algorithm>
#include <map>

#include "ntuple/evaluate.h"

namespace drop7 {
namespace {

// How many patterns have each number of digits that are not 0.
using PatternCounts = std::vector<std::uint64_t>;

PatternCounts product(const PatternCounts& a, const PatternCounts& b) {
  PatternCounts counts(a.size() + b.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) counts[i + j] += a[i] * b[j];
  }
  return counts;
}

// Of the tuple's digits in one column. A disc has one of nine contents, and a probe any digit.
PatternCounts column_patterns(const Tuple& tuple, int column) {
  std::vector<int> levels;
  bool has_height = false;
  PatternCounts probes = {1};
  for (const Digit& digit : tuple) {
    if (digit.column != column) continue;
    if (digit.kind == Digit::kCell) {
      levels.push_back(digit.level);
    } else if (digit.kind == Digit::kHeight) {
      has_height = true;
    } else {
      probes = product(probes, {1, 9});
    }
  }
  PatternCounts counts(levels.size() + 2);
  std::uint64_t contents = 1;
  for (int height = 0, discs = 0; height <= kRows; ++height) {
    const bool covers_a_cell = std::ranges::count(levels, height - 1) != 0;
    discs += covers_a_cell ? 1 : 0;
    contents *= covers_a_cell ? 9 : 1;
    if (has_height || covers_a_cell || height == 0)
      counts[discs + (has_height && height > 0 ? 1 : 0)] += contents;
  }
  return product(counts, probes);
}

// A folded table has one entry for a pattern and its image: (all + symmetric ones) / 2.
PatternCounts possible_patterns(const TableShape& shape) {
  PatternCounts all = {1};
  PatternCounts symmetric = {1};
  for (int column = 0; column < kColumns; ++column) {
    const PatternCounts counts = column_patterns(shape.tuple, column);
    all = product(all, counts);
    PatternCounts with_image(2 * counts.size() - 1);
    for (std::size_t i = 0; i < counts.size(); ++i) with_image[2 * i] = counts[i];
    if (column <= kColumns / 2)
      symmetric = product(symmetric, column == kColumns / 2 ? counts : with_image);
  }
  for (std::size_t i = 0; shape.is_folded && i < all.size(); ++i)
    all[i] = (all[i] + symmetric[i]) / 2;
  return all;
}

bool is_untouched(const Tables& tables, int table, std::uint32_t index, std::uint32_t bits) {
  return bits == tables.blank_bits(table, index) || bits == float_bits(tables.starting_value);
}

}  // namespace

std::array<ClassCensus, kClassesPerTable> take_census(const Tables& tables, int table) {
  std::array<ClassCensus, kClassesPerTable> counts{};
  for (const StoredEntry& entry : stored_weights(tables, table)) {
    if (is_untouched(tables, table, entry.index, entry.bits)) continue;
    ClassCensus& census = counts[tables.class_of(table, entry.index) % kClassesPerTable];
    ++census.touched;
    census.sum += float_from_bits(entry.bits);
  }
  return counts;
}

std::vector<FillRow> touched_by_fill(const Tables& tables) {
  std::map<int, FillRow> by_class;
  for (int table = 0; table < tables.layout.table_count(); ++table) {
    const TableShape& shape = tables.layout.tables()[table];
    const PatternCounts possible = possible_patterns(shape);
    const auto counts = take_census(tables, table);
    for (int phase = 0; phase < static_cast<int>(shape.phases); ++phase) {
      for (int digits = 0; digits <= std::ssize(shape.tuple); ++digits) {
        const int discs = std::min(digits, kMostClassDiscs);
        const FillRow empty{shape.family, shape.phases == 1 ? 0 : phase + 1, discs};
        FillRow& row =
            by_class.emplace(entry_class(shape.family, phase, discs), empty).first->second;
        row.possible += possible[digits] * (shape.entries / shape.entries_per_bucket());
        if (digits != discs) continue;
        row.census.touched += counts[entry_class(0, phase, discs)].touched;
        row.census.sum += counts[entry_class(0, phase, discs)].sum;
      }
    }
  }
  std::vector<FillRow> rows;
  for (const auto& [place, row] : by_class) {
    if (row.possible != 0) rows.push_back(row);
  }
  return rows;
}

std::uint64_t count_reads(const Tables& tables, std::span<const Position> boards,
                          std::vector<FillRow>& rows) {
  std::vector<FillRow*> by_class(tables.layout.families().size() * kClassesPerTable);
  for (FillRow& row : rows)
    by_class[entry_class(row.family, std::max(row.moves_until_rise - 1, 0), row.discs)] = &row;
  std::uint64_t boards_with_untouched = 0;
  BoardEntries entries;
  for (const Position& board : boards) {
    find_entries(tables, board, entries);
    std::uint64_t any = 0;
    for (int read = 0; read < entries.count; ++read) {
      const int table = tables.layout.reads()[read].table;
      const std::uint32_t index = entries.keys[read] - 1;
      FillRow& row = *by_class[entry_class(tables.layout.tables()[table].family, 0, 0) +
                               tables.class_of(table, index) % kClassesPerTable];
      ++row.reads;
      if (!is_untouched(tables, table, index,
                        entries.underlying[read] ^ entries.slots[read].stored_bits()))
        continue;
      ++row.untouched_reads;
      any = 1;
    }
    boards_with_untouched += any;
  }
  return boards_with_untouched;
}

}  // namespace drop7
