#include "search/ply.h"

#include <algorithm>
#include <limits>

#include "search/root.h"

namespace drop7 {
namespace {

constexpr std::int32_t kGameOver = std::numeric_limits<std::int32_t>::min();
constexpr DiscValues kGameOverValues = {kGameOverValue, kGameOverValue, kGameOverValue,
                                        kGameOverValue, kGameOverValue, kGameOverValue,
                                        kGameOverValue};

constexpr int kIndexBits = 18;
constexpr std::uint32_t kIndexMask = (1 << kIndexBits) - 1;
static_assert(2 * (Ply::kMostSamples + 1) <= kIndexMask && kIndexBits <= Tag::kSlotBits);
static_assert(Ply::kMostSamples >= std::size_t{kDiscs} * kColumns * kMaxStrata);

std::uint64_t hash_of(const Board& board) {
  const std::uint64_t sum =
      board.planes[0] * 0x9e3779b97f4a7c15 + board.planes[1] * 0xc2b2ae3d27d4eb4f +
      board.planes[2] * 0xd6e8feb86659fd93 + board.planes[3] * 0xff51afd7ed558ccd;
  return sum;
}

template <class T>
void grow_to(std::vector<T>& items, std::size_t size) {
  if (items.size() < size) items.resize(size);
}

}  // namespace

Frontier Frontier::part(std::size_t first, std::size_t last) const {
  const std::size_t count = last - first;
  return {positions.subspan(first, count), wanted.subspan(first, count),
          values.subspan(first, count), std::clamp(flipped, first, last) - first};
}

Frontier Ply::expand(const Frontier& parents, ColumnSet columns, const SearchShape& shape,
                     SearchCounts& counts) {
  const int moves_until_rise = parents.positions.front().moves_until_rise;
  strata_ = shape.strata;
  child_moves_until_rise_ = moves_until_rise == 1 ? kMovesPerRise : moves_until_rise - 1;
  list_nodes(parents, columns, shape.depth);
  make_room(nodes_.size() * kColumns * strata_);
  SearchCounts here;
  for (batch_.start(nodes_, moves_until_rise, strata_); batch_.play();) {
    grow_to(edges_, batch_.slots_used());
    link(batch_.endings(), here);
  }
  for (const Node& node : nodes_) here.moves += std::popcount(node.columns);
  const std::size_t count = end_ - lowest_;
  here.valued = count;
  if (shape.depth > 1) here.leaves = here.valued = 0;
  counts += here;

  grow_to(values_, count);
  const std::size_t first = middle_ + lowest_;
  return {{&children_[first], count},
          {&wanted_[first], count},
          {values_.data(), count},
          static_cast<std::size_t>(-lowest_)};
}

void Ply::list_nodes(const Frontier& parents, ColumnSet columns, int depth) {
  nodes_.clear();
  for (std::size_t i = 0; i < parents.positions.size(); ++i) {
    const Position& parent = parents.positions[i];
    const std::uint32_t hash = board_hash(parent.board);
    const ColumnSet open = columns & open_columns(parent.board);
    for (unsigned discs = parents.wanted[i]; discs != 0; discs &= discs - 1) {
      const auto disc = static_cast<std::uint8_t>(std::countr_zero(discs) + 1);
      nodes_.push_back({&parent, node_seed(hash, disc, parent.moves_until_rise, depth), disc, open,
                        0, i < parents.flipped});
    }
  }
  const int strata = strata_;
  grow_to(next_discs_, nodes_.size() * strata);
  std::uint8_t* dealt = next_discs_.data();
  for (Node& node : nodes_) {
    const ChanceEvent deal = ChanceEvent::next_disc(node.seed, strata);
    DiscSet discs = 0;
    for (int sample = 0; sample < strata; ++sample) {
      const int index = deal(sample) - 1;
      *dealt++ = static_cast<std::uint8_t>(index);
      discs |= 1 << index;
    }
    node.next_discs = discs;
  }
}

void Ply::make_room(std::size_t samples) {
  if (middle_ <= samples) {
    // An index of 0 is never used, so it marks a free place in the table.
    const std::size_t middle = std::min(2 * samples, kMostSamples) + 1;
    children_ = hwy::AllocateAligned<Position>(2 * middle);
    middle_ = 0;
    if (!children_) throw std::bad_alloc();
    wanted_.resize(2 * middle);
    middle_ = middle;
  }
  lowest_ = end_ = 0;
  table_bits_ = std::bit_width(samples);
  table_.assign(std::size_t{1} << table_bits_, 0);
}

inline std::int32_t Ply::child_for(const Board& board, bool flipped) {
  const std::uint64_t hash = hash_of(board);
  const std::uint32_t check = static_cast<std::uint32_t>(hash >> 15) & ~kIndexMask;
  for (std::size_t place = hash >> (64 - table_bits_);; place = (place + 1) & (table_.size() - 1)) {
    const std::uint32_t entry = table_[place];
    if (entry == 0) {
      lowest_ -= flipped ? 1 : 0;
      const std::int32_t child = flipped ? lowest_ : end_;
      end_ += flipped ? 0 : 1;
      const std::size_t index = middle_ + child;
      table_[place] = check | static_cast<std::uint32_t>(index);
      children_[index] = {board, 1, child_moves_until_rise_};
      wanted_[index] = 0;
      return child;
    }
    if ((entry & ~kIndexMask) == check && children_[entry & kIndexMask].board == board) {
      return static_cast<std::int32_t>((entry & kIndexMask) - middle_);
    }
  }
}

void Ply::link(const BoardQueue& endings, SearchCounts& counts) {
  std::uint64_t leaves = 0;
  for (std::size_t i = 0; i < endings.size; ++i) {
    const Tag tag{endings.tags[i]};
    std::int32_t child = kGameOver;
    if (!tag.has(Tag::kOver)) {
      child = child_for(endings.board(i), tag.has(Tag::kFlipped));
      wanted_[middle_ + child] |= tag.next_discs();
      leaves += tag.has(Tag::kSample) ? 1 : strata_;
    }
    edges_[tag.slot()] = {child, tag.points()};
  }
  counts.simulated += endings.size;
  counts.leaves += leaves;
}

// The samples are added in order even where they share a board: each addition rounds.
inline double Ply::total(std::size_t index, int column) const {
  const Node& node = nodes_[index];
  const std::uint8_t* discs = &next_discs_[index * strata_];
  const auto values_after = [this](const Edge& edge) -> const DiscValues& {
    return edge.child == kGameOver ? kGameOverValues : values_[edge.child - lowest_];
  };
  double sum = 0;
  if (contains(node.sampled, column)) {
    const Edge* edges = &edges_[node.first_sample[column]];
    for (int s = 0; s < strata_; ++s) sum += edges[s].points + values_after(edges[s])[discs[s]];
  } else {
    const Edge edge = edges_[index * kColumns + column];
    const DiscValues& values = values_after(edge);
    for (int s = 0; s < strata_; ++s) sum += edge.points + values[discs[s]];
  }
  return sum;
}

double Ply::action(std::size_t node, int column) const { return total(node, column) / strata_; }

void Ply::back_up(const Frontier& parents) const {
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    const Node& node = nodes_[index];
    // Division keeps the order, so only the greatest total needs it.
    double best = -std::numeric_limits<double>::infinity();
    for (int column = 0; column < kColumns; ++column) {
      if (contains(node.columns, column)) best = std::max(best, total(index, column));
    }
    parents.values[node.parent - parents.positions.data()][node.disc - 1] = best / strata_;
  }
}

}  // namespace drop7
