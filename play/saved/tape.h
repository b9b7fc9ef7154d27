// The published project's tapes: the games of its phone app, with their own chance.
#pragma once

#include "play/saved/game_file.h"

namespace drop7 {

// Of any version.
constexpr std::string_view kTapeFamily = "drop7-recorded-game-";

// As a game on the first of `rounds` that it fits, or else as what was seen. Throws UserError.
SavedGame read_tape(const Node& root, const std::vector<SharedRound>& rounds);

}  // namespace drop7
