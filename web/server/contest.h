// The global game: its rounds, its players' names, and its entries on the leaderboard.
#pragma once

#include <deque>
#include <set>

#include "analysis/leaderboard/leaderboard.h"
#include "web/server/engine.h"
#include "web/server/kept_games.h"
#include "web/server/standings.h"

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
  // Every entry, as `leaderboard list` has them.
  Node ranking(const std::string& round);
  // Each player's best entry: the top hundred, and this player's wherever it is.
  Node standings(const std::string& round, const std::string& player);
  // Where a game that is entered stands among the others' best, and any entry that it repeats.
  Node placing(const HostedGame& game);
  // Its round is then no longer new to the player.
  SavedGame watch(const std::string& player, std::int64_t entry);

  // For good.
  void take_name(const std::string& player, const std::string& typed);

  // Enters a finished global game, unless that is done. While another program has the leaderboard
  // locked, these two leave their work for catch_up().
  void enter(HostedGame& kept);
  void set_loss(const HostedGame& kept, std::int64_t loss_per_move);
  // Also unseals the rounds whose day is over. Call it often.
  void catch_up();

  // Asks that each policy be entered on the round, which the second does for one such round. It
  // returns false if none was waiting.
  void invite_policies(const SharedRound& round);
  bool enter_invited_policies();

 private:
  std::string id_of(const std::string& round);
  const Standings& standings_of(const std::string& round);
  void write(const std::function<void()>& change);
  std::int64_t add(const RankedGame& entry);
  void enter_now(const std::string& game);

  std::recursive_mutex mutex_;  // for all that follows
  Leaderboard board_;
  KeptGames& kept_;
  const Engine& engine_;
  SharedRound featured_;
  const bool is_public_;
  std::set<SharedRound> invited_;
  std::vector<SharedRound> waiting_;
  std::deque<std::function<void()>> unwritten_;
  std::set<std::string> entering_;  // the games whose entry is among those
  std::map<std::string, Standings> standings_;
  std::string unsealed_on_;  // the id of that day's round
};

}  // namespace drop7::web
