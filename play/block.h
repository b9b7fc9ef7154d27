#pragma once

// Games on a block of seeds, in seed order.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "drop7/seeds.h"
#include "play/cluster.h"
#include "play/runner.h"

namespace drop7 {

constexpr std::uint64_t kMaxBlockGames = 10'000'000;

// The ranks that share a block, and the order that they get. Without it, this process plays alone.
struct Sharing {
  const Cluster* cluster = nullptr;
  std::string order{};

  void lead(GameQueue& queue, const GamePlayer& player, int threads) const {
    cluster != nullptr ? cluster->lead(order, queue, player, threads)
                       : run_games(queue, player, threads);
  }
};

struct BlockSettings {
  GameSettings game{};
  int threads = 1;
  std::string progress_label{};                      // shows a meter unless it is empty
  std::function<void(const GameRecord&)> on_game{};  // in seed order, one call at a time
  Sharing sharing{};
};

// Throws UserError if the block is too large, or protected and not allowed.
void require_playable_block(const SeedRange& seeds, bool allow_protected_seeds);

// Plays `arms` games on each seed, and hands them to `deliver` in order, one call at a time. Memory
// does not grow with the block. False if it was stopped.
using DeliverGame = std::function<void(std::size_t arm, const GameRecord&)>;
bool run_block(const GamePlayer& player, std::size_t arms, const SeedRange& seeds, int threads,
               const std::string& progress_label, const DeliverGame& deliver,
               const Sharing& sharing = {});

// Each policy's records, or nothing if it is stopped.
std::optional<std::vector<std::vector<GameRecord>>> play_arms(
    const std::vector<const Policy*>& policies, const SeedRange& seeds,
    const BlockSettings& settings);

// The records in seed order. If it is stopped, only those before the first unfinished game.
std::vector<GameRecord> play_block(const Policy& policy, const SeedRange& seeds,
                                   const BlockSettings& settings = {});

// The same, but throws Interrupted if it is stopped.
std::vector<GameRecord> play_whole_block(const Policy& policy, const SeedRange& seeds,
                                         const BlockSettings& settings);

// With one beta for all of the games, which at 0 gives the raw scores.
std::vector<double> scores_of(std::span<const GameRecord> games, double beta = 0);
// With each game's own.
std::vector<double> adjusted_scores_of(std::span<const GameRecord> games);
std::vector<double> luck_of(std::span<const GameRecord> games);

struct BlockTotals {
  std::uint64_t games = 0;
  std::uint64_t censored = 0;
  std::uint64_t illegal_decisions = 0;
  std::uint64_t incomplete_decisions = 0;
  // Each is 0 if there is nothing to average.
  double moves_per_game = 0;
  double clears_per_move = 0;
  double reveals_per_move = 0;
  double work_per_move = 0;
  double mean_depth = 0;
  double cpu_ms_per_move = 0;
  double wall_ms_per_move = 0;

  std::uint64_t forfeited() const { return illegal_decisions + incomplete_decisions; }
};

BlockTotals totals_of(std::span<const GameRecord> games);

}  // namespace drop7
