#include "play/block.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>

#include "base/runtime/parallel.h"
#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {

void require_playable_block(const SeedRange& seeds, bool allow_protected_seeds) {
  if (seeds.count > kMaxBlockGames) {
    throw UserError(fmt::format("the seeds {} are too many: a block holds at most {} games",
                                to_text(seeds), with_commas(kMaxBlockGames)));
  }
  require_playable(seeds, allow_protected_seeds);
}

std::vector<GameRecord> play_block(const Policy& policy, const SeedRange& seeds,
                                   const BlockSettings& settings) {
  require_playable_block(seeds, settings.game.allow_protected_seeds);
  std::optional<ProgressMeter> meter;
  if (!settings.progress_label.empty())
    meter.emplace(settings.progress_label, seeds.count, "games");

  std::vector<GameRecord> records(seeds.count);
  std::vector<bool> finished(seeds.count);
  std::size_t in_order = 0;
  std::mutex mutex;
  std::atomic<bool> stopped = false;
  parallel_for(settings.threads, seeds.count, [&](std::uint64_t index) {
    const auto record = stopped ? std::nullopt : play_game(policy, seeds[index], settings.game);
    if (!record) {
      stopped = true;
      return;
    }
    const std::lock_guard lock(mutex);
    records[index] = *record;
    finished[index] = true;
    for (; in_order < seeds.count && finished[in_order]; ++in_order) {
      if (settings.on_game) settings.on_game(records[in_order]);
    }
    if (meter) meter->advance();
  });
  records.resize(in_order);
  return records;
}

std::vector<double> scores_of(std::span<const GameRecord> games, double beta) {
  std::vector<double> scores;
  scores.reserve(games.size());
  for (const GameRecord& game : games) scores.push_back(game.adjusted_score(beta));
  return scores;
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
