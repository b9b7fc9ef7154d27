#pragma once

// Positions for gates and tests. They are the same on every call.

#include <cstddef>
#include <string>
#include <vector>

#include "drop7/position.h"

namespace drop7 {

// From no seeded game: unfinished positions, in turn met in random play and built to be awkward:
// towers, runs of ones and twos, symmetric boards, discs that are about to pop. A smaller count
// gives a prefix.
std::vector<Position> sample_positions(std::size_t count);

// Every `step`th position that a policy meets, game after game from that seed.
std::vector<Position> positions_met(const std::string& policy, std::uint32_t first_seed,
                                    std::size_t count, int step);

// Games that have ended, by a rise or by a full board.
std::vector<Position> finished_positions();

}  // namespace drop7
