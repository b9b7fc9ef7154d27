// A move's luck, and the judge of it that looks two plies ahead.
#pragma once

#include "play/saved_game.h"
#include "search/leaf.h"

namespace drop7 {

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

}  // namespace drop7
