#pragma once

// How much of a game's score was luck, according to a judge that estimates the points to come.

#include <cstdint>
#include <span>
#include <string_view>

#include "play/game.h"

namespace drop7 {

constexpr double kMaxBeta = 10;

// In points. Each term has expectation zero for any policy and any judge.
struct MoveLuck {
  double disc = 0;
  double reveals = 0;

  double total() const { return disc + reveals; }
};

// A move of the game with this seed. The samples come from the seed and the move's number, in a
// stream of their own, so they are independent of the game's reveals and of the policy's samples.
MoveLuck luck_of(const PlayedMove& move, std::uint32_t seed, const Leaf& judge);

// The beta that leaves these games' adjusted scores with the least variance; 0 if luck never
// varies.
double fit_beta(std::span<const GameRecord> games);

// The raw scores' variance over the adjusted ones'; 1 if those never vary.
double variance_ratio(std::span<const GameRecord> games, double beta);

}  // namespace drop7
