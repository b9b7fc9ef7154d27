#include "search/reference/ply.h"

#include <algorithm>
#include <limits>

#include "search/root.h"

namespace drop7 {
namespace {

static_assert(Ply::kMostSamples >= std::size_t{kDiscs} * kColumns * kMaxStrata);
static_assert(2 * Ply::kMostSamples < 1 << Tag::kSlotBits);

template <class T>
void grow_to(std::vector<T>& items, std::size_t size) {
  if (items.size() < size) items.resize(size);
}

}  // namespace

void Ply::list_nodes(const Frontier& parents, ColumnSet columns, int depth) {
  // Each hash is a long chain of multiplications, so several are made side by side.
  constexpr std::size_t kTogether = 4;
  const std::size_t count = parents.positions.size();
  std::array<std::uint32_t, kTogether> hashes{};
  nodes_.clear();
  for (std::size_t i = 0; i < count; ++i) {
    if (i % kTogether == 0) {
      std::array<Board, kTogether> boards;
      for (std::size_t k = 0; k < kTogether; ++k) {
        boards[k] = parents.positions[std::min(i + k, count - 1)].board;
      }
      hashes = board_hashes(boards);
    }
    const Position& parent = parents.positions[i];
    for (unsigned discs = parents.wanted[i]; discs != 0; discs &= discs - 1) {
      SearchNode& node = nodes_.emplace_back();
      node.parent = &parent;
      node.disc = static_cast<std::uint8_t>(std::countr_zero(discs) + 1);
      node.seed = node_seed(hashes[i % kTogether], node.disc, parent.moves_until_rise, depth);
      node.columns = columns & open_columns(parent.board);
      node.flipped = i < parents.flipped;
    }
  }
}

void Ply::deal(auto strata) {
  grow_to(next_discs_, nodes_.size() * strata);
  std::uint8_t* dealt = next_discs_.data();
  for (SearchNode& node : nodes_) {
    const ChanceEvent next_disc = ChanceEvent::next_disc(node.seed, strata);
    DiscSet discs = 0;
    for (std::uint32_t sample = 0; sample < strata; ++sample) {
      const int index = next_disc(sample) - 1;
      *dealt++ = static_cast<std::uint8_t>(index);
      discs |= 1 << index;
    }
    node.next_discs = discs;
  }
}

Frontier Ply::expand(const Frontier& parents, ColumnSet columns, const SearchShape& shape,
                     SearchCounts& counts) {
  const int moves_until_rise = parents.positions.front().moves_until_rise;
  strata_ = shape.strata;
  list_nodes(parents, columns, shape.depth);
  with_strata(strata_, [this](auto strata) { deal(strata); });
  children_.reset(nodes_.size() * kColumns * strata_,
                  moves_until_rise == 1 ? kMovesPerRise : moves_until_rise - 1);
  for (batch_.start(nodes_, moves_until_rise, shape.strata); batch_.play();) {
    grow_to(edges_, batch_.slots_used());
    children_.add(batch_.endings(), edges_);
    counts.simulated += batch_.endings().settled.size;
  }
  const Frontier children = children_.frontier();
  std::uint64_t moves = 0;
  for (const SearchNode& node : nodes_) moves += std::popcount(node.columns);
  counts.moves += moves;
  if (shape.depth == 1) {
    counts.leaves += moves * strata_;
    counts.valued += children.positions.size();
  }
  return children;
}

// The samples are added in order even where they share a board: each addition rounds.
inline double Ply::total(std::size_t index, int column, auto strata) const {
  const SearchNode& node = nodes_[index];
  const std::uint8_t* discs = &next_discs_[index * strata];
  const DiscValues* values = children_.values();
  const Edge* edge = &edges_[node.first_slots[column]];
  double sum = 0;
  if (contains(node.sampled, column)) {
    for (std::uint32_t s = 0; s < strata; ++s)
      sum += edge[s].points + values[edge[s].child][discs[s]];
  } else {
    for (std::uint32_t s = 0; s < strata; ++s) sum += edge->points + values[edge->child][discs[s]];
  }
  return sum;
}

double Ply::action(std::size_t node, int column) const {
  return total(node, column, strata_) / strata_;
}

void Ply::back_up(const Frontier& parents) const {
  with_strata(strata_, [&](auto strata) {
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      const SearchNode& node = nodes_[index];
      // Division keeps the order, so only the greatest total needs it.
      double best = -std::numeric_limits<double>::infinity();
      for (unsigned columns : {node.columns & ~node.sampled, +node.sampled}) {
        for (; columns != 0; columns &= columns - 1) {
          best = std::max(best, total(index, std::countr_zero(columns), strata));
        }
      }
      parents.values[node.parent - parents.positions.data()][node.disc - 1] = best / strata_;
    }
  });
}

}  // namespace drop7
