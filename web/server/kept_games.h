// The server's own file, beside the leaderboard: players' names, games and puzzles, and the rounds
// that were played. What is written survives a kill at once, and a power cut after sync().
#pragma once

#include <mutex>

#include "play/ledger/database.h"
#include "play/saved/saved_game.h"

namespace drop7::web {

struct KeptGame {
  std::string id;
  std::string player;  // the SHA-256 of their key
  SavedGame game;      // on a round, it is a global game
  std::string time{};
  std::string rival{};  // a policy's label
  GameMoves rivals_moves{};
  bool first_attempt = false;
  std::int64_t entry = 0;  // on the leaderboard
  std::string verdicts{};  // its review, as JSON
  std::int64_t loss = 0;   // of all its moves, once it is reviewed

  bool is_global() const { return game.origin.round != nullptr; }
};

// A game played through.
struct Standing {
  explicit Standing(const SavedGame& saved);

  AnyGame game;
  std::int64_t score = 0;
  bool is_over = false;
};

// Thread-safe, and several servers on one machine may share the file. Every member throws
// UserError.
class KeptGames {
 public:
  explicit KeptGames(const fs::path& file);

  // No other thread or server comes between the calls that `work` makes, and all or none are kept.
  void together(const std::function<void()>& work);
  std::vector<Database::Row> query(const std::string& sql,
                                   const std::vector<Database::Argument>& arguments = {});
  void sync();

  KeptGame get(const std::string& id);
  void put(const KeptGame& kept);

  // Empty if they have none.
  std::string name_of(const std::string& player);

  // The round with that id, which is made if it is not here yet.
  SharedRound round(const std::string& id, const std::function<SharedRound()>& make = {});
  // Returns whether it was new to them.
  bool note_seen(const std::string& player, const std::string& round);

 private:
  std::recursive_mutex mutex_;
  Database database_;
  std::map<std::string, SharedRound> rounds_;
};

}  // namespace drop7::web
