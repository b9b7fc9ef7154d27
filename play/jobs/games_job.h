// A job that takes games from any source: an export or a review. A policy plays a block of seeds or
// a single game, or the games come from files.
#pragma once

#include "play/jobs/game_options.h"
#include "play/jobs/mixed_games.h"

namespace drop7 {

// Who played which games, in words.
struct GamesSource {
  std::string seeds{};
  std::string players{};  // a line each
  PolicyInfo policy{};    // of a block
};

// Every member throws UserError.
struct GamesJob : BlockJob {
  MixedPlayer player{};  // whose policy has no name unless it plays
  GameOptions one{};

  struct Added : BlockJob::Added {
    Option policy;
    GameOptions::Added one;
    Option files;
  };
  Added add_to(Fields& fields, const std::string& out_help);

  // Refuses a policy's settings without its name.
  bool has_policy() const;
  // Begins the run, enters the games' seeds in the ledger, and visits the games in order. Throws
  // Interrupted.
  GamesSource visit_games(KeptRun& run, const GameSettings& settings, const std::string& role,
                          const std::string& purpose, const VisitGame& visit) const;
};

}  // namespace drop7
