#pragma once

#include <vector>

#include "search/reference/child_set.h"
#include "search/reference/move_batch.h"
#include "search/reference_search.h"

namespace drop7 {

// One ply of the reference search below some boards: expand(), value the children, back_up().
// It keeps its memory from one use to the next.
class Ply {
 public:
  // The most (board, disc, column, stratum) combinations that expand() takes.
  static constexpr std::size_t kMostSamples = ChildSet::kMostChildren;

  // Plays `columns` with every wanted disc, and returns the boards that result. The shape's depth
  // is the plies left at the parents.
  Frontier expand(const Frontier& parents, ColumnSet columns, const SearchShape& shape,
                  SearchCounts& counts);

  // Once the children have their values: a move's, by its node's place among the wanted discs.
  double action(std::size_t node, int column) const;
  void back_up(const Frontier& parents) const;

 private:
  void list_nodes(const Frontier& parents, ColumnSet columns, int depth);
  void deal(auto strata);
  double total(std::size_t node, int column, auto strata) const;

  std::uint32_t strata_ = 1;
  std::vector<SearchNode> nodes_;
  std::vector<std::uint8_t> next_discs_;  // less one, by node and sample
  std::vector<Edge> edges_;               // by slot
  MoveBatch batch_;
  ChildSet children_;
};

}  // namespace drop7
