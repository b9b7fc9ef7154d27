// How much of a game's score was luck, according to a judge that estimates the points to come.
#pragma once

#include <cstdint>
#include <span>

#include "play/record.h"
#include "play/saved_game.h"
#include "search/leaf.h"
#include "stats/beta.h"

namespace drop7 {

// A move's luck, and the judge of it that looks two plies ahead.

// In points. Each term has expectation zero for any policy and any judge.
struct MoveLuck {
  double disc = 0;
  double reveals = 0;

  double total() const { return disc + reveals; }
};

// A board is worth the judge's value of it plus its *gain*: its one-ply value
// over all seven discs, less that value.
//
// Each term has mean zero because, given `stream`, worth is a fixed
// function of the board; every estimate of its mean is from a number of samples that is set
// beforehand; and the columns that stand for the discs do not depend on the
// disc dealt.
MoveLuck two_ply_luck(const PlayedMove& move, std::uint32_t stream, const Leaf& judge);

// A move of the game with this seed. The samples come from the seed and the move's number, in a
// stream of their own, so they are independent of the game's reveals and of the policy's samples.
// At depth 2 the judge looks a ply further, which takes out more luck at some ten times the cost.
MoveLuck luck_of(const PlayedMove& move, std::uint32_t seed, const Leaf& judge, int depth = 1);

// Of any game. The first disc of a position that someone set up is no luck.
MoveLuck luck_of(const PlayedMove& move, const Origin& origin, const Leaf& judge, int depth = 1);

// The beta that leaves these games' adjusted scores with the least variance; 0 if luck never
// varies.
double fit_beta(std::span<const GameRecord> games);

// Gives each game its beta.
void set_betas(std::span<GameRecord> games, BetaRule rule, double given);

// The one figure that stands for them: `given` if it is fixed, else their mean.
double typical_beta(std::span<const GameRecord> games, BetaRule rule, double given);

// The raw scores' variance over the adjusted ones'; 1 if those never vary.
double variance_ratio(std::span<const GameRecord> games, std::span<const double> adjusted);

}  // namespace drop7
