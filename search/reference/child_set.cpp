#include "search/reference/child_set.h"

#include <algorithm>

#include "search/reference_search.h"

namespace drop7 {
namespace {

constexpr std::uint32_t kGameOver = 0;  // an index that no board has
constexpr int kIndexBits = 18;
constexpr std::uint32_t kIndexMask = (1 << kIndexBits) - 1;
static_assert(2 * ChildSet::kMostChildren < kIndexMask);

template <class T>
hwy::AlignedFreeUniquePtr<T[]> allocate(std::size_t size) {
  auto items = hwy::AllocateAligned<T>(size);
  if (!items) throw std::bad_alloc();
  return items;
}

}  // namespace

Frontier Frontier::part(std::size_t first, std::size_t last) const {
  const std::size_t count = last - first;
  return {positions.subspan(first, count), wanted.subspan(first, count),
          values.subspan(first, count), std::clamp(flipped, first, last) - first};
}

void ChildSet::reset(std::size_t most, int moves_until_rise) {
  if (reach_ < most) {
    const std::size_t reach = std::min(2 * most, kMostChildren);
    reach_ = 0;
    positions_ = allocate<Position>(2 * reach + 1);
    values_ = allocate<DiscValues>(2 * reach + 1);
    values_[kGameOver].fill(kGameOverValue);
    wanted_.resize(2 * reach + 1);
    reach_ = reach;
  }
  first_ = end_ = middle();
  moves_until_rise_ = static_cast<std::uint8_t>(moves_until_rise);
  table_.assign(std::bit_ceil(most), 0);
}

Frontier ChildSet::frontier() {
  const std::size_t count = end_ - first_;
  return {{&positions_[first_], count},
          {&wanted_[first_], count},
          {&values_[first_], count},
          middle() - first_};
}

// Whether a board is new is a coin toss, and looking it up misses the cache. So the work is done in
// short loops that do not branch on it, where the misses overlap.
void ChildSet::add(const WaveQueue& queue, std::span<Edge> edges) {
  const BoardQueue& endings = queue.settled;
  guess_children(endings, queue.hashes);
  copy_new_boards(endings);
  correct_guesses(endings);
  DiscSet* const wanted = wanted_.data();
  for (std::size_t i = 0, size = endings.size; i < size; ++i) {
    const Tag tag{endings.tags[i]};
    wanted[children_[i]] |= tag.next_discs();
    edges[tag.slot()] = {children_[i], tag.points()};
  }
}

// Takes boards with the same hash to be the same.
void ChildSet::guess_children(const BoardQueue& endings, const BoardQueue::Field& hashes) {
  std::uint32_t* const table = table_.data();
  const std::size_t last_place = table_.size() - 1;
  const std::size_t size = endings.size;
  for (std::size_t i = 0; i < size; ++i) __builtin_prefetch(&table[hashes[i] & last_place]);
  std::uint32_t below = first_ - 1;
  std::uint32_t above = end_;
  std::size_t new_count = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const Tag tag{endings.tags[i]};
    new_[new_count] = known_[i - new_count] = static_cast<std::uint16_t>(i);
    if (tag.has(Tag::kOver)) [[unlikely]] {
      children_[i] = kGameOver;
      continue;
    }
    const std::uint32_t check = (hashes[i] & ~kIndexMask) | 1U << 31;  // matches no empty entry
    std::uint32_t& entry = table[hashes[i] & last_place];
    const std::uint32_t known = entry ^ check;
    const std::uint32_t is_new = known > kIndexMask ? 1 : 0;
    const std::uint32_t flipped = tag.has(Tag::kFlipped) ? 1 : 0;
    const std::uint32_t free = above ^ ((above ^ below) & -flipped);
    children_[i] = known ^ ((known ^ free) & -is_new);
    entry = check | children_[i];
    below -= is_new & flipped;
    above += is_new & ~flipped;
    new_count += is_new;
  }
  std::fill(&wanted_[below + 1], &wanted_[first_], 0);
  std::fill_n(wanted_.begin() + end_, above - end_, 0);
  first_ = below + 1;
  end_ = above;
  new_count_ = new_count;
}

void ChildSet::copy_new_boards(const BoardQueue& endings) {
  Position* const positions = positions_.get();
  const std::uint8_t moves_until_rise = moves_until_rise_;
  for (const std::size_t i : std::span(new_).first(new_count_)) {
    Position& child = positions[children_[i]];
    for (int k = 0; k < 4; ++k) child.board.planes[k] = endings.planes[k][i];
    child.next_disc = 1;
    child.moves_until_rise = moves_until_rise;
  }
}

void ChildSet::correct_guesses(const BoardQueue& endings) {
  for (const std::size_t i : std::span(known_).first(endings.size - new_count_)) {
    if (children_[i] == kGameOver || positions_[children_[i]].board == endings.board(i)) continue;
    children_[i] = end_++;
    positions_[children_[i]] = {endings.board(i), 1, moves_until_rise_};
    wanted_[children_[i]] = 0;
  }
}

}  // namespace drop7
