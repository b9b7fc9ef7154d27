// What is kept of a game.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "play/saved_game.h"

namespace drop7 {

struct GameRecord {
  std::uint32_t seed = 0;
  std::int64_t score = 0;
  int moves = 0;
  int cleared = 0;
  int revealed = 0;
  int max_chain = 0;
  double mean_occupied = 0;
  bool censored = false;
  // A decision of either kind forfeits the game where it stands, so each is 0 or 1.
  int illegal_decisions = 0;
  int incomplete_decisions = 0;
  std::uint64_t work = 0;
  std::uint64_t plies = 0;  // the depths that the decisions reached, added up
  double luck = 0;          // in points; 0 without a judge
  double beta = 0;          // the share of that which is taken off this game's score

  // All that can differ between two runs of a repeatable policy. Neither includes the judge's time.
  double wall_seconds = 0;
  double cpu_seconds = 0;  // of the playing thread

  // Of the columns played, to tell identical games from others. A file may not record it: then 0.
  std::uint32_t columns_hash = 0;

  // Null unless the settings ask to keep the moves, and this rank played them.
  std::shared_ptr<SavedGame> played{};
  // Whatever else a GamePlayer has to hand over, from any rank. No journal keeps it.
  std::string attached{};

  bool forfeited() const { return illegal_decisions + incomplete_decisions != 0; }
  double adjusted_score() const { return static_cast<double>(score) - beta * luck; }
};

}  // namespace drop7
