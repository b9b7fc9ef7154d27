#pragma once

// Positions for gates and tests. They are the same on every call, and come from no seeded game.

#include <cstddef>
#include <vector>

#include "drop7/position.h"

namespace drop7 {

// Unfinished positions, in turn met in random play and built to be awkward: towers, runs of ones
// and twos, symmetric boards, discs that are about to pop. A smaller count gives a prefix.
std::vector<Position> sample_positions(std::size_t count);

// Games that have ended, by a rise or by a full board.
std::vector<Position> finished_positions();

}  // namespace drop7
