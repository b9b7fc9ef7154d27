#include <algorithm>
#include <set>

#include "checks/plain/grid.h"
#include "checks/plain/network.h"

namespace drop7 {
namespace {

using namespace feature;
using namespace plain;
using std::min;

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
    const Probe probe = drop_probe(grid, column, kInert);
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

std::vector<PlacedFeature> placed_value_features(const ValueNetwork& network,
                                                 const Position& position) {
  const Grid grid(position.board);
  int discs = 0;
  int covers = 0;
  for (const auto& column : grid.columns) {
    discs += static_cast<int>(column.size());
    covers += static_cast<int>(std::ranges::count_if(column, is_cover, &Disc::content));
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
  int first = kBasicFeatureCount;
  for (const FeatureGroup& input : std::span(network.groups()).subspan(1)) {
    for (const InputFeature& each : plain_input(input.name, position))
      out.push_back({static_cast<Feature>(first + each.number), each.column, each.level});
    first += input.rows;
  }
  return out;
}

std::vector<Feature> plain_features(const ValueNetwork& network, const Position& position) {
  std::vector<Feature> features;
  for (const PlacedFeature& placed : placed_value_features(network, position))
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
