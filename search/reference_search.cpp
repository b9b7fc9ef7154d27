#include "search/reference_search.h"

#include <algorithm>
#include <limits>

#include "search/root.h"

namespace drop7 {
namespace {

struct Search {
  const Leaf& leaf;
  int strata;
  SearchCounts& counts;

  double value(const Position& position, int depth) const {
    if (depth == 0) return leaf.value_of(position);
    double best = -std::numeric_limits<double>::infinity();
    for (const int column : kColumnOrder) {
      if (position.board.is_open(column)) best = std::max(best, action(position, column, depth));
    }
    return best;
  }

  double action(const Position& position, int column, int depth) const {
    const std::uint32_t node = node_seed(position, depth);
    double sum = 0;
    for (int sample = 0; sample < strata; ++sample) {
      ChanceSample chance(node, sample, strata);
      Position child = position;
      const MoveResult move = play_move(child, column, chance);
      child.board = canonical(child.board);
      child.next_disc = static_cast<std::uint8_t>(chance.next_disc());
      sum += move.points + (move.over ? kGameOverValue : value(child, depth - 1));
      ++counts.simulated;
    }
    return sum / strata;
  }
};

}  // namespace

Decision reference_search(const Leaf& leaf, const SearchShape& shape, int /*threads*/,
                          const Position& position, ColumnSet allowed, SearchCounts& counts) {
  const Root root(position, allowed);
  const Search search{leaf, shape.strata, counts};
  ColumnValues values;
  for (int column = 0; column < kColumns; ++column) {
    if (!contains(root.columns(), column)) continue;
    values[column] = search.action(root.position(), column, shape.depth);
  }
  Decision decision = root.choose(values);
  decision.work = counts.simulated;
  decision.depth = shape.depth;
  return decision;
}

}  // namespace drop7
