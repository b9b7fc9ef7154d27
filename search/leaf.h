#pragma once

#include <span>

#include "drop7/position.h"

namespace drop7 {

// Values positions for a search. All members are safe to call from many threads at once.
class Leaf {
 public:
  virtual ~Leaf() = default;

  // Writes each unfinished position's value, in points, to the same index of `values`. A value
  // depends on its position alone, never on the rest of the batch.
  virtual void evaluate(std::span<const Position> positions, std::span<double> values) const = 0;

  // If false, a search values a board once for all seven discs.
  virtual bool reads_next_disc() const = 0;

  // True if a value estimates the points still to come, so that a finished game is worth 0 on the
  // same scale. The selective search and the luck adjustment need that.
  virtual bool estimates_points_to_come() const { return false; }
};

}  // namespace drop7
