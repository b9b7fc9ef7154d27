#pragma once

// Which tables there are, and where each one's entries lie.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/stream.h"
#include "drop7/position.h"

namespace drop7 {

// Every family is the windows of one shape: a row is 7 wide and 1 tall.
struct TableFamily {
  std::string_view name;
  int wide;
  int tall;

  constexpr int cells() const { return wide * tall; }
  constexpr int tables() const { return (kColumns + 1 - wide) * (kRows + 1 - tall); }
};

constexpr std::array<TableFamily, 6> kTableFamilies = {{{"rows", 7, 1},
                                                        {"cols", 1, 7},
                                                        {"win23", 2, 3},
                                                        {"win32", 3, 2},
                                                        {"win24", 2, 4},
                                                        {"win42", 4, 2}}};
constexpr int kMostTables = 122;
constexpr int kMostPatternCells = 8;
constexpr int kFillBuckets = 5;

constexpr std::string_view kBaseLayout = "rows,cols,win23,win32,phase=all";
constexpr std::string_view kWideLayout = "rows,cols,win23,win32,win24,win42,phase=all";

constexpr std::uint32_t power_of_ten(int exponent) {
  return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1);
}

// The occupied cells in a pattern: its digits that are not 0.
constexpr int discs_in_pattern(std::uint32_t pattern) {
  int discs = 0;
  for (; pattern != 0; pattern /= 10) discs += static_cast<int>(pattern % 10 != 0);
  return discs;
}

// One table. An entry's index in it is (fill bucket × phases + phase) × patterns + pattern.
struct TableShape {
  int family;  // in kTableFamilies
  std::uint32_t patterns;
  std::uint32_t phases;  // 1 or 5
  std::uint32_t entries;
  std::uint64_t offset;  // of its first entry among those of the whole layout

  constexpr std::uint32_t entries_per_bucket() const { return phases * patterns; }
  constexpr int phase_of(std::uint32_t index) const {
    return static_cast<int>(index / patterns % phases);
  }
};

class Layout {
 public:
  // Takes `base` and `wide` for the parts of those layouts. Throws UserError.
  explicit Layout(std::string_view text);

  std::string text() const;  // canonical
  const std::vector<TableShape>& tables() const { return tables_; }
  int table_count() const { return static_cast<int>(tables_.size()); }
  std::uint64_t entries() const { return tables_.back().offset + tables_.back().entries; }

  bool has_fill() const { return fill_ != Fill::kNone; }
  int fill_bucket(const Board& board) const;  // 0 without fill buckets
  Layout without_fill() const;

  friend bool operator==(const Layout& a, const Layout& b) { return a.text() == b.text(); }

 private:
  enum class Phase { kNone, kColumnsOnly, kAll };
  enum class Fill { kNone, kOccupied, kHeight };

  void add_family(int family);

  Phase phase_ = Phase::kNone;
  Fill fill_ = Fill::kNone;
  std::vector<TableShape> tables_;
};

// As both file formats hold it: a length, then the text. Throws UserError, naming the source.
Layout read_layout(ByteSource& source);

}  // namespace drop7
