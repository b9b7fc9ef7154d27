#include <algorithm>
#include <set>

#include "gates/plain/network.h"

namespace drop7 {
namespace {

using namespace feature;
using std::min;

constexpr int kInert = 10;

struct Disc {
  int content = kEmpty;
  int origin = -1;  // 8 × column + level on the board that is being read; -1 for a newcomer
  bool newly_cracked = false;
};

// Each column from the floor up.
struct Grid {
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

bool is_numbered(int content) { return content >= 1 && content <= kDiscs; }
bool is_cover(int content) { return content == kSolid || content == kCracked; }

struct Probe {
  std::set<int> reached;  // by origin
  std::array<int, kColumns> popped_in{};
  int popped = 0;
  int cracked = 0;
  int revealed = 0;
};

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

Probe run_probe(Grid grid) {
  Probe probe;
  while (play_inert_wave(grid, probe)) {
  }
  for (const auto& column : grid.columns) {
    probe.cracked += static_cast<int>(std::ranges::count(column, true, &Disc::newly_cracked));
  }
  return probe;
}

int gap_code(const Grid& grid, int column, int level, int step) {
  const int gap = column + step * (1 + grid.beside(column, level, step));
  if (gap < 0 || gap >= kColumns) return 0;
  return 1 + 4 * min(level - grid.height(gap), 2) + min(grid.beside(gap, level, step), 3);
}

// For a disc, or for the landing cell.
void add_cell(const Grid& grid, int column, int level, std::vector<PlacedFeature>& out) {
  const auto add = [&](Feature feature) { out.push_back({feature, column, level}); };
  const int content = grid.at(column, level);
  const int height = grid.height(column);
  const int run = grid.run(column, level);
  const int above = std::max(height - level - 1, 0);
  const auto near = [&](auto test) {
    return grid.neighbours(column, level, [&](int c, int l) { return test(grid.at(c, l)); });
  };
  if (!is_cover(content)) {
    add(kRun(column, grid.beside(column, level, -1), grid.beside(column, level, 1), level,
             content));
    add(kSetting(content, height, run - 1, min(near([](int c) { return c == kSolid; }), 2),
                 min(near([](int c) { return c == kCracked; }), 2), min(above, 3)));
  } else if (near(is_numbered) > 0) {
    add(kCover(content - kSolid, level, near(is_numbered) - 1, above));
  }
  if (content == kEmpty) return;
  add(kDisc(column, level, content, height));
  if (is_numbered(content) && content > run) {
    add(kGaps(gap_code(grid, column, level, -1), gap_code(grid, column, level, 1),
              min(content - run - 1, 4), std::clamp(content - height, 0, 2)));
  }
  const auto pairs_with = [&](int other) {
    return other != kEmpty && (is_numbered(content) || is_numbered(other));
  };
  if (const int right = grid.at(column + 1, level); pairs_with(right)) {
    add(kPair(content, right, run - 1));
  }
  if (const int upper = grid.at(column, level + 1); pairs_with(upper)) {
    add(kStack(content, upper, height));
  }
}

Probe rise_probe(Grid grid) {
  for (auto& column : grid.columns) {
    if (column.size() == kRows) return {};
    column.insert(column.begin(), Disc{kSolid});
  }
  return run_probe(grid);
}

void add_probes(const Grid& grid, int counter, std::vector<PlacedFeature>& out) {
  const Probe risen = rise_probe(grid);
  out.push_back({kRiseYield(min(risen.popped, 11), min(risen.cracked, 4), min(risen.revealed, 4),
                            counter - 1)});
  std::multiset<int> reached;
  for (int column = 0; column < kColumns; ++column) {
    const int height = grid.height(column);
    Grid dropped = grid;
    if (height < kRows) dropped.columns[column].push_back({kInert});
    const Probe probe = run_probe(dropped);
    reached.insert(probe.reached.begin(), probe.reached.end());
    if (probe.popped > 0 && height < kRows) {
      const int popped = min(probe.popped, 7);
      out.push_back({kDrop(column, popped, min(probe.cracked, 2), min(probe.revealed, 3)), column});
      out.push_back({kDropYield(popped, min(probe.revealed, 3), height, counter - 1), column});
    }
    if (risen.popped_in[column] > 0) {
      out.push_back({kRisen(column, min(risen.popped_in[column], 3), height, counter - 1), column});
    }
  }
  for (const auto& column : grid.columns) {
    for (const Disc& disc : column) {
      const int drops = static_cast<int>(reached.count(disc.origin));
      const int by_rise = risen.reached.contains(disc.origin) ? counter : 0;
      if (drops + by_rise > 0) {
        out.push_back({kReach(disc.content, min(drops, 3), by_rise, disc.origin % 8),
                       disc.origin / 8, disc.origin % 8});
      }
    }
  }
}

std::vector<Feature> survival_features(const Position& position) {
  namespace kinds = survival_feature;
  std::vector<Feature> out = {kinds::kBias(0), kinds::kNextDisc(position.next_disc - 1),
                              kinds::kCounter(position.moves_until_rise - 1)};
  const Board& board = position.board;
  for (int cell = 0; cell < kCells; ++cell) {
    const int column = cell / kRows;
    const int level = cell % kRows;
    const int content = board.at(column, level);
    out.push_back(kinds::kCell(cell, content));
    if (column + 1 < kColumns)
      out.push_back(kinds::kAcross(cell, content, board.at(column + 1, level)));
    if (level + 1 < kRows)
      out.push_back(kinds::kUpward(6 * column + level, content, board.at(column, level + 1)));
  }
  return out;
}

}  // namespace

std::vector<PlacedFeature> placed_value_features(const Position& position) {
  Grid grid;
  int discs = 0;
  int covers = 0;
  for (int column = 0; column < kColumns; ++column) {
    for (int level = 0; level < position.board.height(column); ++level, ++discs) {
      grid.columns[column].push_back({position.board.at(column, level), 8 * column + level});
      covers += static_cast<int>(is_cover(grid.at(column, level)));
    }
  }
  const int counter = position.moves_until_rise;
  std::vector<PlacedFeature> out = {{feature::kBias(0)},
                                    {kFill(discs, counter - 1)},
                                    {kMix(min(discs - covers, 31), min(covers, 31))}};
  for (int column = 0; column < kColumns; ++column) {
    out.push_back({feature::kColumn(column, grid.height(column), counter - 1), column});
    for (int level = 0; level <= min(grid.height(column), kRows - 1); ++level) {
      add_cell(grid, column, level, out);
    }
  }
  add_probes(grid, counter, out);
  return out;
}

std::vector<Feature> plain_features(const ValueNetwork& /*kind*/, const Position& position) {
  std::vector<Feature> features;
  for (const PlacedFeature& placed : placed_value_features(position))
    features.push_back(placed.feature);
  std::ranges::sort(features);
  return features;
}

std::vector<Feature> plain_features(const SurvivalNetwork& /*kind*/, const Position& position) {
  std::vector<Feature> features = survival_features(position);
  std::ranges::sort(features);
  return features;
}

}  // namespace drop7
