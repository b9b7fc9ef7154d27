// Choosing and labelling the positions of a suite.
#pragma once

#include "analysis/suite.h"
#include "base/runs/memo.h"
#include "play/record.h"

namespace drop7 {

// About one in `one_in` of the game's positions that offer a choice, picked by its seed.
std::vector<SuitePosition> sample_game(const GameMoves& game, const std::string& player,
                                       int one_in);

// Gives each its deep values, in whole points. Throws UserError or Interrupted.
void label_positions(std::vector<SuitePosition>& positions, const LoadedLeaf& judge,
                     std::uint32_t draw, int threads, Memo& memo);

}  // namespace drop7
