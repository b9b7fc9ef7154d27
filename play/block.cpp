#include "play/block.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "base/runtime/host.h"
#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {

namespace {

class BlockQueue final : public GameQueue {
 public:
  BlockQueue(std::size_t arms, const SeedRange& seeds, const std::string& label,
             const DeliverGame& deliver)
      : arms_(arms), seeds_(seeds), deliver_(deliver) {
    if (!label.empty()) meter_.emplace(label, size(), "games");
  }

  std::optional<Job> take() override {
    const std::uint64_t index = taken_++;
    if (index >= size()) return std::nullopt;
    return Job{index % arms_, seeds_[index / arms_]};
  }

  void finish(std::size_t arm, const GameRecord& game) override {
    const std::lock_guard lock(mutex_);
    early_.emplace(std::uint64_t{game.seed - seeds_.start} * arms_ + arm, game);
    while (const auto next = early_.extract(delivered_)) {
      deliver_(delivered_ % arms_, next.mapped());
      ++delivered_;
    }
    if (meter_) meter_->advance();
  }

  bool is_whole() const { return delivered_ == size(); }

 private:
  std::uint64_t size() const { return seeds_.count * arms_; }

  const std::size_t arms_;
  const SeedRange seeds_;
  const DeliverGame& deliver_;
  std::atomic<std::uint64_t> taken_ = 0;
  std::mutex mutex_;
  std::map<std::uint64_t, GameRecord> early_;  // finished before a game that comes first
  std::uint64_t delivered_ = 0;
  std::optional<ProgressMeter> meter_;
};

}  // namespace

void require_playable_block(const SeedRange& seeds, bool allow_protected_seeds) {
  if (seeds.count > kMaxBlockGames) {
    throw UserError(fmt::format("the seeds {} are too many: a block holds at most {} games",
                                to_text(seeds), with_commas(kMaxBlockGames)));
  }
  require_playable(seeds, allow_protected_seeds);
}

bool run_block(const GamePlayer& player, std::size_t arms, const SeedRange& seeds, int threads,
               const std::string& progress_label, const DeliverGame& deliver,
               const Sharing& sharing) {
  require_playable_block(seeds, player.settings.allow_protected_seeds);
  BlockQueue queue(arms, seeds, progress_label, deliver);
  sharing.lead(queue, player,
               static_cast<int>(std::min<std::uint64_t>(threads, seeds.count * arms)));
  return queue.is_whole();
}

std::optional<std::vector<std::vector<GameRecord>>> play_arms(
    const std::vector<const Policy*>& policies, const SeedRange& seeds,
    const BlockSettings& settings) {
  std::vector<std::vector<GameRecord>> arms(policies.size());
  const bool whole = run_block(
      player_of(policies, settings.game), arms.size(), seeds, settings.threads,
      settings.progress_label,
      [&](std::size_t arm, const GameRecord& game) { arms[arm].push_back(game); },
      settings.sharing);
  return whole ? std::optional(std::move(arms)) : std::nullopt;
}

std::vector<GameRecord> play_block(const Policy& policy, const SeedRange& seeds,
                                   const BlockSettings& settings) {
  require_playable_block(seeds, settings.game.allow_protected_seeds);
  std::vector<GameRecord> records;
  records.reserve(seeds.count);  // so that a block too large for memory fails before any game
  run_block(
      player_of({&policy}, settings.game), 1, seeds, settings.threads, settings.progress_label,
      [&](std::size_t /*arm*/, const GameRecord& game) {
        records.push_back(game);
        if (settings.on_game) settings.on_game(game);
      },
      settings.sharing);
  return records;
}

std::vector<GameRecord> play_whole_block(const Policy& policy, const SeedRange& seeds,
                                         const BlockSettings& settings) {
  std::vector<GameRecord> games = play_block(policy, seeds, settings);
  if (games.size() != seeds.count) throw Interrupted("interrupted in play");
  return games;
}

std::vector<double> scores_of(std::span<const GameRecord> games, double beta) {
  std::vector<double> scores;
  scores.reserve(games.size());
  for (const GameRecord& game : games)
    scores.push_back(static_cast<double>(game.score) - beta * game.luck);
  return scores;
}

std::vector<double> adjusted_scores_of(std::span<const GameRecord> games) {
  std::vector<double> scores(games.size());
  std::ranges::transform(games, scores.begin(), &GameRecord::adjusted_score);
  return scores;
}

std::vector<double> luck_of(std::span<const GameRecord> games) {
  std::vector<double> luck(games.size());
  std::ranges::transform(games, luck.begin(), &GameRecord::luck);
  return luck;
}

BlockTotals totals_of(std::span<const GameRecord> games) {
  const auto sum = [&](auto GameRecord::*field) {
    double total = 0;
    for (const GameRecord& game : games) total += static_cast<double>(game.*field);
    return total;
  };
  const double moves = std::max(sum(&GameRecord::moves), 1.0);
  return {
      .games = games.size(),
      .censored = static_cast<std::uint64_t>(sum(&GameRecord::censored)),
      .illegal_decisions = static_cast<std::uint64_t>(sum(&GameRecord::illegal_decisions)),
      .incomplete_decisions = static_cast<std::uint64_t>(sum(&GameRecord::incomplete_decisions)),
      .moves_per_game = sum(&GameRecord::moves) / std::max(static_cast<double>(games.size()), 1.0),
      .clears_per_move = sum(&GameRecord::cleared) / moves,
      .reveals_per_move = sum(&GameRecord::revealed) / moves,
      .work_per_move = sum(&GameRecord::work) / moves,
      .mean_depth = sum(&GameRecord::plies) / moves,
      .cpu_ms_per_move = 1000 * sum(&GameRecord::cpu_seconds) / moves,
      .wall_ms_per_move = 1000 * sum(&GameRecord::wall_seconds) / moves,
  };
}

}  // namespace drop7
