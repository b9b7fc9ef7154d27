#pragma once

#include <hwy/aligned_allocator.h>

#include <span>
#include <vector>

#include "search/reference/wave_queue.h"

namespace drop7 {

// Canonical boards with one rise counter, and the discs for which each needs a value.
struct Frontier {
  std::span<const Position> positions;
  std::span<const DiscSet> wanted;
  std::span<DiscValues> values;
  std::size_t flipped = 0;  // this many, at the front, are mirror images as seen from the root

  Frontier part(std::size_t first, std::size_t last) const;
};

// How a move or a sample ended.
struct Edge {
  std::uint32_t child;
  std::int32_t points;
};

// The distinct boards that a ply's moves lead to. A few in a hundred are listed twice, which
// changes no value. It keeps its memory from one use to the next.
class ChildSet {
 public:
  static constexpr std::size_t kMostChildren = 120'000;

  // Empties the set, and makes room for `most` endings.
  void reset(std::size_t most, int moves_until_rise);

  // Adds each settled board, and writes its edge at its slot.
  void add(const WaveQueue& queue, std::span<Edge> edges);

  Frontier frontier();

  // By Edge::child. Finished games share a child that is not in the frontier.
  const DiscValues* values() const { return values_.get(); }

 private:
  std::uint32_t middle() const { return static_cast<std::uint32_t>(reach_ + 1); }
  void guess_children(const BoardQueue& endings, const BoardQueue::Field& hashes);
  void copy_new_boards(const BoardQueue& endings);
  void correct_guesses(const BoardQueue& endings);

  // Children spread from the middle, mirrored ones downward, so that neighbours look alike.
  std::size_t reach_ = 0;  // the room on each side
  std::uint32_t first_ = 0;
  std::uint32_t end_ = 0;
  std::uint8_t moves_until_rise_ = 0;
  hwy::AlignedFreeUniquePtr<Position[]> positions_;  // these two take pages only where used
  hwy::AlignedFreeUniquePtr<DiscValues[]> values_;
  std::vector<DiscSet> wanted_;

  // For each hash, more of its bits and the latest child that had it.
  std::vector<std::uint32_t> table_;

  // About the endings in hand: their children, and the indices of new ones and of the others.
  std::array<std::uint32_t, BoardQueue::kCapacity> children_;
  std::array<std::uint16_t, BoardQueue::kCapacity> new_;
  std::array<std::uint16_t, BoardQueue::kCapacity> known_;
  std::size_t new_count_ = 0;
};

}  // namespace drop7
