#include "checks/plain/grid.h"

#include <algorithm>

namespace drop7::plain {
namespace {

bool play_inert_wave(Grid& grid, Probe& probe) {
  const Grid before = grid;
  const auto pops = [&](int column, int level) {
    const int number = before.at(column, level);
    return is_numbered(number) &&
           (number == before.height(column) || number == before.run(column, level));
  };
  const int popped_before = probe.popped;
  for (int column = 0; column < kColumns; ++column) {
    grid.columns[column].clear();
    for (int level = 0; level < before.height(column); ++level) {
      Disc disc = before.columns[column][level];
      const int hits = is_cover(disc.content) ? before.neighbours(column, level, pops) : 0;
      if (pops(column, level)) {
        ++probe.popped;
        ++probe.popped_in[column];
        probe.reached.insert(disc.origin);
        continue;
      }
      if (hits == 1 && disc.content == kSolid) {
        disc = {kCracked, disc.origin, true};
      } else if (hits > 0) {
        ++probe.revealed;
        probe.reached.insert(disc.origin);
        disc = {kInert, disc.origin, false};
      }
      grid.columns[column].push_back(disc);
    }
  }
  return probe.popped > popped_before;
}

}  // namespace

Grid::Grid(const Board& board) {
  for (int column = 0; column < kColumns; ++column) {
    for (int level = 0; level < board.height(column); ++level)
      columns[column].push_back({board.at(column, level), 8 * column + level});
  }
}

Probe run_probe(Grid grid) {
  Probe probe;
  while (play_inert_wave(grid, probe)) {
  }
  for (const auto& column : grid.columns) {
    probe.cracked += static_cast<int>(std::ranges::count(column, true, &Disc::newly_cracked));
  }
  return probe;
}

Grid settled(Grid grid) {
  Probe probe;
  while (play_inert_wave(grid, probe)) {
  }
  return grid;
}

Probe drop_probe(Grid grid, int column, int content) {
  if (grid.height(column) < kRows) grid.columns[column].push_back({content});
  return run_probe(grid);
}

}  // namespace drop7::plain
