#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "drop7/position.h"

namespace drop7 {

// Bit d - 1 stands for the disc d, and so does index d - 1.
using DiscSet = std::uint8_t;
using DiscValues = std::array<double, kDiscs>;
constexpr DiscSet kEveryDisc = 0x7f;

// Values positions for a search. All members are safe to call from many threads at once.
class Leaf {
 public:
  virtual ~Leaf() = default;

  // Writes each unfinished position's value, in points, to the same index of `values`. A value
  // depends on its position alone, never on the rest of the batch.
  virtual void evaluate(std::span<const Position> positions, std::span<double> values) const = 0;

  // If false, a search values a board once for all seven discs.
  virtual bool reads_next_disc() const = 0;

  // What evaluate() gives for each position with each of its `wanted` discs in place of its own;
  // other entries may be overwritten. The reference search calls this, with thousands of distinct
  // canonical boards, like ones together. Override it only to share work between the discs.
  virtual void evaluate_discs(std::span<const Position> positions, std::span<const DiscSet> wanted,
                              std::span<DiscValues> values) const;

  // True if a value estimates the points still to come, so that a finished game is worth 0 on the
  // same scale. The selective search and the luck adjustment need that.
  virtual bool estimates_points_to_come() const { return false; }

  // One position. Batches are much faster.
  double value_of(const Position& position) const;
};

}  // namespace drop7
