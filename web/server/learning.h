// What a player has to learn from: their games so far, and their mistakes as puzzles.
#pragma once

#include "web/server/call.h"
#include "web/server/engine.h"
#include "web/server/kept_games.h"

namespace drop7::web {

// The latest first.
Node games_of(KeptGames& kept, const Call& call);

// The greatest mistake among those that were missed least.
Node next_puzzle(KeptGames& kept, const Call& call);
Node answer_puzzle(KeptGames& kept, Engine& engine, const Call& call);

}  // namespace drop7::web
