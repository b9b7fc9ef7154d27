// The server's own file, beside the leaderboard: players' names, games and puzzles, and the rounds
// that were played. What is written survives a kill at once, and a power cut after sync().
#pragma once

#include <mutex>

#include "analysis/leaderboard/leaderboard.h"

namespace drop7::web {

// A person's game on this server. On a round, it is a global game.
struct HostedGame : SavedGame {
  std::string id{};
  std::string owner{};  // the SHA-256 of their key
  std::string time{};
  SavedGame rival{};  // its player has no name if there is none
  bool first_attempt = false;
  std::int64_t entry = 0;  // on the leaderboard
  std::string verdicts{};  // its review, as JSON

  bool is_global() const { return origin.round != nullptr; }
};

// Whether a game takes no more moves here.
bool has_ended(const SavedGame& game);

// The longest that the server waits for another program's lock on a database. Its other requests
// wait meanwhile, so it gives up soon, and tries again later.
constexpr std::chrono::milliseconds kServersPatience{250};

// Thread-safe, and one user's servers on one machine may share the file. Every member throws
// UserError.
class KeptGames {
 public:
  explicit KeptGames(const fs::path& file);

  // Tells this file's players from those of another server on the same host.
  const std::string& id() const { return id_; }

  // No other thread or server comes between the calls that `work` makes, and all or none are kept.
  void together(const std::function<void()>& work);
  std::vector<Database::Row> query(const std::string& sql,
                                   const std::vector<Database::Argument>& arguments = {});
  void sync();

  HostedGame get(const std::string& id);
  void put(const HostedGame& kept);

  // Empty if they have none.
  std::string name_of(const std::string& player);

  // The round with that id, which is made if it is not here yet.
  SharedRound round(const std::string& id, const std::function<SharedRound()>& make = {});
  // Returns whether it was new to them.
  bool note_seen(const std::string& player, const std::string& round);
  // They were shown another game on the round, so one that they have begun is no first attempt.
  void note_watched(const std::string& player, const std::string& round);

 private:
  std::recursive_mutex mutex_;
  Database database_;
  std::string id_;
  std::map<std::string, SharedRound> rounds_;
};

}  // namespace drop7::web
