#pragma once

#include "play/luck.h"

namespace drop7 {

// luck_of at depth 2. A board is worth the judge's value of it plus its *gain*: its one-ply value
// over all seven discs, less that value.
//
// Each term has mean zero for the reason that it does at depth 1. Given `stream`, worth is a fixed
// function of the board; every estimate of its mean is from a number of samples that is set
// beforehand; and the columns that stand for the discs do not depend on the
// disc dealt.
MoveLuck two_ply_luck(const PlayedMove& move, std::uint32_t stream, const Leaf& judge);

}  // namespace drop7
