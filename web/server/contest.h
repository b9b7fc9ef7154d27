// The global game: its rounds, its players' names, and its entries on the leaderboard.
#pragma once

#include <set>

#include "analysis/leaderboard/leaderboard.h"
#include "web/server/engine.h"
#include "web/server/kept_games.h"

namespace drop7::web {

// Thread-safe. Every member throws UserError.
class Contest {
 public:
  Contest(const fs::path& leaderboard, KeptGames& kept, const Engine& engine,
          const std::string& featured, bool is_public);

  // Those that can be begun now: the featured round, and the day's.
  std::vector<SharedRound> open_rounds();
  // Those, then any others that have entries.
  Node rounds_node();
  Node ranking(const std::string& round);
  // Its round is then no longer new to the player.
  SavedGame watch(const std::string& player, std::int64_t entry);

  // For good.
  void take_name(const std::string& player, const std::string& typed);

  // Enters a finished global game, unless that is done.
  void enter(HostedGame& kept);
  void set_loss(std::int64_t entry, std::int64_t loss_per_move);

  // Asks that each policy be entered on the round, which the second does for one such round. It
  // returns false if none was waiting.
  void invite_policies(const SharedRound& round);
  bool enter_invited_policies();

 private:
  std::mutex mutex_;  // for board_ and the invitations
  Leaderboard board_;
  KeptGames& kept_;
  const Engine& engine_;
  SharedRound featured_;
  const bool is_public_;
  std::set<SharedRound> invited_;
  std::vector<SharedRound> waiting_;
};

}  // namespace drop7::web
