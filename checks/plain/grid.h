// A board as plain lists of discs, for the networks' plain features.
#pragma once

#include <array>
#include <set>
#include <vector>

#include "drop7/board.h"

namespace drop7::plain {

constexpr int kInert = 10;

struct Disc {
  int content = kEmpty;
  int origin = -1;  // 8 × column + level on the board that is being read; -1 for a newcomer
  bool newly_cracked = false;
};

// Each column from the floor up.
struct Grid {
  explicit Grid(const Board& board);

  std::array<std::vector<Disc>, kColumns> columns;

  int height(int column) const { return static_cast<int>(columns[column].size()); }
  int at(int column, int level) const {
    const bool inside = column >= 0 && column < kColumns && level >= 0 && level < height(column);
    return inside ? columns[column][level].content : kEmpty;
  }
  // The unbroken discs beside a cell, in the direction `step`.
  int beside(int column, int level, int step) const {
    return at(column + step, level) == kEmpty ? 0 : 1 + beside(column + step, level, step);
  }
  int run(int column, int level) const {
    return 1 + beside(column, level, -1) + beside(column, level, 1);
  }
  template <class Test>
  int neighbours(int column, int level, Test test) const {
    return test(column - 1, level) + test(column + 1, level) + test(column, level - 1) +
           test(column, level + 1);
  }
};

inline bool is_numbered(int content) { return content >= 1 && content <= kDiscs; }
inline bool is_cover(int content) { return content == kSolid || content == kCracked; }

struct Probe {
  std::set<int> reached;  // by origin
  std::array<int, kColumns> popped_in{};
  int popped = 0;
  int cracked = 0;
  int revealed = 0;
};

// The cascade that the grid starts, with the covers that it reveals left inert.
Probe run_probe(Grid grid);
// The grid that such a cascade leaves.
Grid settled(Grid grid);
// The probe after a disc is dropped, unless the column is full.
Probe drop_probe(Grid grid, int column, int content);

}  // namespace drop7::plain
