// The one runner of games. play/cluster.h spreads it over ranks.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/text/document.h"
#include "play/game.h"

namespace drop7 {

// One game: which of the players, and on which seed.
struct Job {
  std::size_t arm = 0;
  std::uint32_t seed = 0;
};

// Hands out games and takes their records. Thread-safe.
class GameQueue {
 public:
  virtual ~GameQueue() = default;
  virtual std::optional<Job> take() = 0;
  virtual void finish(std::size_t arm, const GameRecord& game) = 0;

  // No more games are wanted, so those in play may be dropped.
  void abandon() { abandoned_ = true; }
  bool abandoned() const { return abandoned_; }

 private:
  std::atomic<bool> abandoned_ = false;
};

// Plays a job, as play_game does with those settings. Called from many threads at once.
struct GamePlayer {
  GameSettings settings;
  std::function<std::optional<GameRecord>(const Job&, const GameSettings&)> play;
};

// Arm i is policies[i].
GamePlayer player_of(std::vector<const Policy*> policies, GameSettings settings);

// Returns when the queue is empty or abandoned. A stop, the host's or the settings' own, abandons
// it.
void run_games(GameQueue& queue, const GamePlayer& player, int threads);

// Games written out, for people and for scripts.

// If the games were `judged`, or have a typical beta, these show adjusted scores beside the raw
// ones.
std::string csv_header(bool judged);
std::string csv_row(const GameRecord& game, bool judged);
Node game_summary_node(const GameRecord& game, bool judged);
Node block_summary_node(std::span<const GameRecord> games, const std::optional<double>& beta);
// An `outside` program's time shows only on the clock.
std::string block_summary_text(std::span<const GameRecord> games, const std::optional<double>& beta,
                               bool outside);

}  // namespace drop7
