#pragma once

// Which tables there are, which entries a board reads, and what their sum means.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/stream.h"
#include "drop7/exponential.h"
#include "ntuple/family.h"

namespace drop7 {

// The families of the published research, in its order. Each has a kernel of its own.
struct PublishedFamily {
  std::string_view name;
  int wide;
  int tall;
};

constexpr std::array<PublishedFamily, 6> kPublishedFamilies = {{{"rows", 7, 1},
                                                                {"cols", 1, 7},
                                                                {"win23", 2, 3},
                                                                {"win32", 3, 2},
                                                                {"win24", 2, 4},
                                                                {"win42", 4, 2}}};

constexpr std::string_view kBaseLayout = "rows,cols,win23,win32,phase=all";
constexpr std::string_view kWideLayout = "rows,cols,win23,win32,win24,win42,phase=all";
// The windows leave out the top of the board, which is nearly always empty.
constexpr std::string_view kSmallLayout =
    "rows+levels=0-4,cols,win23+levels=0-3,win32+levels=0-3,heights4+phase,heights4+risen+phase,"
    "shape=ddd+phase,shape=ppp+phase,bias+phase+fill=occ:12:16:20:24:28:32:36,mirror";
// Its further families learn slowly, or take much memory.
constexpr std::string_view kLargeLayout =
    "small,rows+risen+levels=0-4,cols+risen,shape=h/x/x/x+levels=0-3+phase+fill=occ:15:20:25:31";

constexpr int kMostReads = 512;  // of one board
constexpr std::uint32_t kMostTableEntries = 1'000'000'000;
constexpr std::size_t kLongestLayout = 4096;

constexpr std::uint32_t power_of_ten(int exponent) {
  return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1);
}

// One table. An entry's index in it is (fill bucket × phases + phase) × patterns + pattern.
struct TableShape {
  int family;  // in the layout
  Tuple tuple;
  // It is its own mirror image, so of a pattern and that pattern's image only the lesser is read.
  bool is_folded;
  std::uint32_t patterns;
  std::uint32_t phases;  // 1 or 5
  std::uint32_t entries;
  std::uint64_t offset;  // of its first entry among those of the whole layout

  std::uint32_t entries_per_bucket() const { return phases * patterns; }
  int phase_of(std::uint32_t index) const { return static_cast<int>(index / patterns % phases); }
};

// How the patterns of a board are worked out. Its facts are put in numbered registers. Each step
// then fills one more register, so that tuples share the digits that they have in common.
struct PatternProgram {
  // The registers of a board's facts. Those of the risen board follow them.
  static constexpr int kHeights = 56;  // before them are the cells, at 8 × column + level
  static constexpr int kDropProbes = kHeights + kColumns;
  static constexpr int kPopProbes = kDropProbes + kColumns;
  static constexpr int kFills = kPopProbes + kColumns;  // by FillBuckets::Measure
  static constexpr int kFacts = kFills + 2;
  static constexpr int kZero = 2 * kFacts;
  static constexpr int kFirstStep = kZero + 1;

  // Its register is high × factor + low.
  struct Step {
    std::uint16_t high;
    std::uint16_t low;
    std::uint32_t factor;
  };
  struct Needs {
    bool board = false;
    bool drop_probes = false;
    bool pop_probes = false;
  };

  std::vector<Step> steps;
  std::array<Needs, 2> needs{};  // of the board, and of the risen board
};

// One entry that every board reads. Its pattern is the lesser of two registers, which differ only
// for a folded table.
struct TableRead {
  std::uint16_t table;
  std::uint16_t pattern;
  std::uint16_t image;
};

class Layout {
 public:
  // Throws UserError for a layout that is wrong or too large.
  explicit Layout(std::string_view text);

  const std::string& text() const { return text_; }  // canonical
  // Whether the published research can read it.
  bool is_published() const { return is_published_; }
  // The layout with this output and those families.
  Layout with_families(const std::vector<TableFamily>& families) const;

  const std::vector<TableFamily>& families() const { return families_; }
  const std::vector<TableShape>& tables() const { return tables_; }
  int table_count() const { return static_cast<int>(tables_.size()); }
  std::uint64_t entries() const { return tables_.back().offset + tables_.back().entries; }
  // In the order of their sum, which is that of their tables.
  const std::vector<TableRead>& reads() const { return reads_; }
  int read_count() const { return static_cast<int>(reads_.size()); }
  int reads_end(int family) const { return read_ends_[family]; }  // one past its last read
  const PatternProgram& program() const { return program_; }

  std::string output_text() const;  // like "output=sum"
  // A board's value from the sum of its entries, both in rises. The sigmoid is
  // top / (1 + exp(2 - 4 × sum / top)), which is near the sum in the middle of its range.
  float value_of_sum(float sum) const {
    if (top_points_ == 0) return sum;
    const double top = top_points_ / static_cast<double>(kRisePoints);
    return static_cast<float>(top / (1 + exponential(2 - sum * (4 / top))));
  }
  bool has_sigmoid() const { return top_points_ != 0; }
  // The inverse, or as near as the sigmoid comes.
  float sum_of_value(float value) const;

  friend bool operator==(const Layout& a, const Layout& b) { return a.text_ == b.text_; }

 private:
  void add_tables();

  std::string text_;
  bool is_published_ = true;
  std::uint32_t top_points_ = 0;  // of the sigmoid; 0 for a plain sum
  std::vector<TableFamily> families_;
  std::vector<TableShape> tables_;
  std::vector<TableRead> reads_;
  std::vector<int> read_ends_;
  PatternProgram program_;
};

// Its place in kPublishedFamilies, or their number.
int published_index(const TableFamily& family);

// As both file formats hold it: a length, then the text. Throws UserError, naming the source.
Layout read_layout(ByteSource& source);

}  // namespace drop7
