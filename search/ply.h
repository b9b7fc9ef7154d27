#pragma once

#include <hwy/aligned_allocator.h>

#include <memory>
#include <vector>

#include "search/move_batch.h"
#include "search/reference_search.h"

namespace drop7 {

// Canonical boards with one rise counter, and the discs for which each needs a value.
struct Frontier {
  std::span<const Position> positions;
  std::span<const DiscSet> wanted;
  std::span<DiscValues> values;
  std::size_t flipped = 0;  // this many, at the front, are mirror images as seen from the root

  Frontier part(std::size_t first, std::size_t last) const;
};

// One ply of the reference search below some boards: expand(), value the children, back_up().
// It keeps its memory from one use to the next.
class Ply {
 public:
  // The most (board, disc, column, stratum) combinations that expand() takes.
  static constexpr std::size_t kMostSamples = 120'000;

  // Plays `columns` with every wanted disc, and returns the distinct boards that result. `depth` is
  // the plies left at the parents.
  Frontier expand(const Frontier& parents, ColumnSet columns, const SearchShape& shape,
                  SearchCounts& counts);

  // Once the children have their values: a move's, by its node's place among the wanted discs.
  double action(std::size_t node, int column) const;
  void back_up(const Frontier& parents) const;

 private:
  // How a move or a sample ended.
  struct Edge {
    std::int32_t child;  // counted from the middle of children_, or kGameOver
    std::int32_t points;
  };

  void list_nodes(const Frontier& parents, ColumnSet columns, int depth);
  void make_room(std::size_t samples);
  std::int32_t child_for(const Board& board, bool flipped);
  void link(const BoardQueue& endings, SearchCounts& counts);
  double total(std::size_t node, int column) const;

  int strata_ = 1;
  std::uint8_t child_moves_until_rise_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::uint8_t> next_discs_;  // less one, by node and sample
  std::vector<Edge> edges_;               // by slot
  MoveBatch batch_;

  // Children spread from the middle, mirrored ones downward, so that neighbours look alike.
  std::size_t middle_ = 0;
  std::int32_t lowest_ = 0;
  std::int32_t end_ = 0;
  hwy::AlignedFreeUniquePtr<Position[]> children_;  // untouched until used
  std::vector<DiscSet> wanted_;
  std::vector<DiscValues> values_;    // from lowest_
  std::vector<std::uint32_t> table_;  // open addressing: part of the hash, and the child's index
  int table_bits_ = 0;
};

}  // namespace drop7
