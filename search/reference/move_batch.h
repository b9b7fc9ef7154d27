#pragma once

// Plays hundreds of a search's moves together. A move is played once until it first reveals a
// cover, and only then parts into its samples.

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>

#include "search/reference/wave_queue.h"

namespace drop7 {

// A canonical position whose moves are to be played. Its move in column c has slot 7 × index + c.
struct SearchNode {
  const Position* parent;  // whose own next disc is not read
  std::uint32_t seed;
  std::uint8_t disc;
  ColumnSet columns;      // the open columns to play
  DiscSet next_discs;     // those that any of its samples deals
  bool flipped;           // whether it has been mirrored an odd number of times since the root
  ColumnSet sampled = 0;  // set by play: the columns whose moves reveal something
  // Set by play: each move's slot, or that of the first of its samples, which follow in order.
  std::array<std::uint32_t, kColumns> first_slots{};
};

// Calls `work` with the number of strata: as a constant if it is the usual one, so that loops over
// samples unroll and divisions turn into products.
template <class Work>
void with_strata(std::uint32_t strata, const Work& work) {
  strata == kDefaultStrata ? work(std::integral_constant<std::uint32_t, kDefaultStrata>())
                           : work(strata);
}

class MoveBatch {
 public:
  // Begins a ply of `nodes`, which must outlive the calls that follow.
  void start(std::span<SearchNode> nodes, int moves_until_rise, int strata);

  // Plays the moves of the next few nodes; false if there are none left.
  bool play();

  // Its settled boards are how those moves and samples ended. Like boards lie near each other.
  const WaveQueue& endings() const { return queue_; }

  std::uint32_t slots_used() const { return next_slot_; }

 private:
  void drop_discs(std::size_t first, std::size_t last);
  void number_reveals(auto strata);
  void reveal(std::size_t index, auto strata);
  void part_into_samples(std::size_t index, auto strata);

  WaveQueue queue_;
  // Where in the queue moves and samples reveal something in the wave in hand.
  std::array<std::uint16_t, BoardQueue::kCapacity + 1> moves_;
  std::array<std::uint16_t, BoardQueue::kCapacity + 1> samples_;
  // The node seed of each move that has parted, in the order of their slots.
  std::array<std::uint32_t, BoardQueue::kCapacity> seeds_;

  std::span<SearchNode> nodes_;
  std::size_t played_;
  std::uint32_t first_slot_;
  std::uint32_t next_slot_;
  std::uint32_t strata_;
  bool rises_;
};

}  // namespace drop7
