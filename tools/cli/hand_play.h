// A person's game at the terminal.
#pragma once

#include <functional>

#include "play/saved/game_file.h"

namespace drop7 {

// Goes on until the game ends or the person quits, and calls `save` at every change. The policy
// gives hints, and plays the same chance on a board of its own. Where the chance is seen elsewhere,
// the person is asked for it instead.
void play_by_hand(SavedGame& game, const Policy& policy, const std::function<void()>& save);

// Nothing if the person quits.
std::optional<int> ask_for_disc(const std::string& question);

}  // namespace drop7
