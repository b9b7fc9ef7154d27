#pragma once

// A game taken apart, move by move.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/review.h"
#include "play/game.h"
#include "play/luck.h"

namespace drop7 {

struct ReplayMove {
  PlayedMove played;

  std::optional<MoveLuck> luck;
  std::int64_t score = 0;  // after it
};

struct Replay {
  SavedGame game;
  std::string player;
  std::string valuer;  // the policy whose values the moves hold
  std::vector<ReplayMove> moves;
  std::string ending;              // like "game over"
  std::optional<Review> review{};  // of this game alone
};

// If the game has moves, the policy only values them; otherwise it plays. Throws UserError if a
// move cannot be played.
Replay replay_of(const Policy& policy, SavedGame game, const GameSettings& settings = {});

// Throws as review_of does.
void add_review(Replay& replay, const LoadedLeaf& judge, int threads);

// The index of the first move that two games on the same discs play differently.
std::optional<std::size_t> first_different_move(const Replay& a, const Replay& b);

}  // namespace drop7
