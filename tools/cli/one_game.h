// `drop7 play`, for a game that is no part of a block.
#pragma once

#include "play/saved/game_file.h"
#include "search/spec.h"

namespace drop7 {

struct OneGame {
  Origin origin;
  GameSettings settings{};  // with a judge, its luck is shown
  std::optional<double> beta{};
  fs::path record{};  // may be empty. An unfinished game there, of this policy and origin, goes on
  bool overwrite = false;
  std::string format{};
  fs::path ledger{};
};

// Prints the result. Throws UserError, CheckFailed, or Interrupted once the record is written.
void play_one_game(const Policy& policy, const OneGame& asked);

}  // namespace drop7
