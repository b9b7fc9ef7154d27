#pragma once

// A family of tuples: one shape, at every place where it is put. docs/tables.md has its spelling.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "drop7/position.h"

namespace drop7 {

// Sorts boards by how full they are. With no edges, there is one bucket.
struct FillBuckets {
  enum Measure : std::uint8_t { kOccupied, kTallest };

  FillBuckets() = default;
  // From the text after "fill=". Throws UserError.
  explicit FillBuckets(std::string_view text);

  std::string text() const;  // like "fill=occ5"
  int count() const { return static_cast<int>(edges.size()) + 1; }
  int bucket_at(int fill) const;
  int bucket_of(const Board& board) const;
  // Whether each of these buckets lies within one of `coarser`.
  bool refines(const FillBuckets& coarser) const;

  friend bool operator==(const FillBuckets&, const FillBuckets&) = default;

  Measure measure = kOccupied;
  std::vector<int> edges;  // the last value of each bucket but the last
};

// One digit of a pattern, from 0 to 9.
struct Digit {
  // As a drawing spells them. All but the first are a fact about a whole column.
  enum Kind : char { kCell = 'x', kHeight = 'h', kDropProbe = 'd', kPopProbe = 'p' };

  // Clang 14 takes the 0 that this compares with for a pointer.
  friend auto operator<=>(const Digit&, const Digit&) = default;  // NOLINT(modernize-use-nullptr)

  int column;
  Kind kind;
  int level = 0;  // of a cell
};

// What a table is indexed by, the least significant digit first.
using Tuple = std::vector<Digit>;

Tuple mirrored(Tuple tuple);
bool same_digits(Tuple a, Tuple b);

struct TableFamily {
  struct Range {
    friend bool operator==(const Range&, const Range&) = default;

    int first = 0;
    int last = kColumns - 1;
  };

  // From text like "win22+phase+levels=0-3". `usual` has the layout's own settings, which the text
  // may override. Throws UserError.
  TableFamily(std::string_view text, const TableFamily& usual);
  TableFamily() = default;

  std::string name() const;  // like "win22" or "shape=x../xxx"
  // The name, and the modifiers that decide its tuples.
  std::string tuples_text() const;
  // All of it, but for what `usual` gives.
  std::string text(const TableFamily& usual) const;
  std::string text() const { return text({}); }

  int digits() const;
  // One for each table, by left column, and then from the top. With `mirror`, a tuple stands for
  // its image too.
  std::vector<Tuple> tuples() const;

  std::vector<std::string> drawing;  // rows from the top
  Range columns;                     // that its left edge may stand in
  Range levels;                      // that its lowest row may stand at
  bool mirror = false;
  bool risen = false;  // it reads the board that the next rise would leave
  bool phased = false;
  FillBuckets fill;
};

}  // namespace drop7
