#include "train/run_budget.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace drop7 {
namespace {

// Short at first, so that a curve has detail where it is steep; then long enough that threads
// seldom wait for each other.
std::uint64_t growing_chunk(std::uint64_t moves) {
  return std::clamp<std::uint64_t>(std::bit_floor(moves / 8), 1 << 15, 1 << 23);
}

double share_of(std::uint64_t done, const std::optional<std::uint64_t>& budget) {
  if (!budget) return 0;
  return done >= *budget ? 1 : static_cast<double>(done) / static_cast<double>(*budget);
}

}  // namespace

RunBudget::RunBudget(const TrainingJob& job, const RunState& state)
    : job_(job),
      has_count_(job.most_moves() || job.games || !job.wall_seconds),
      start_(state.seconds) {
  const double allowed = job.wall_seconds.value_or(INFINITY);
  const TimeGoal goal = state.time_goal.value_or(TimeGoal{0, allowed});
  if (!has_count_ && (job.continues || state.seconds < goal.end)) start_ = goal.start;
  deadline_ = start_ + allowed;
}

std::optional<StopReason> RunBudget::goal_reached(const TrainingTotals& totals,
                                                  double seconds) const {
  if (totals.moves >= job_.most_moves().value_or(UINT64_MAX)) return StopReason::kMoves;
  if (job_.games && totals.games >= *job_.games) return StopReason::kGames;
  if (!has_count_ && out_of_time(seconds)) return StopReason::kWallClock;
  return std::nullopt;
}

double RunBudget::share_spent(std::uint64_t moves, std::uint64_t games, double seconds) const {
  if (!has_count_) return std::min(seconds / deadline_, 1.0);
  return std::max(share_of(moves, job_.most_moves()), share_of(games, job_.games));
}

double RunBudget::progress(const TrainingTotals& totals, double seconds) const {
  const double of_time = (seconds - start_) / (deadline_ - start_);
  return std::max({share_of(totals.moves, job_.most_moves()), share_of(totals.games, job_.games),
                   std::min(of_time, 1.0)});
}

std::uint64_t RunBudget::chunk_end(std::uint64_t moves) const {
  std::uint64_t end = job_.most_moves().value_or(UINT64_MAX);
  for (const std::uint64_t step :
       {job_.chunk_moves.value_or(growing_chunk(moves)), job_.validation.every_moves,
        job_.validation.quick_every, job_.checkpoint_moves().value_or(0)}) {
    if (step != 0) end = std::min(end, next_multiple(moves, step));
  }
  return end;
}

}  // namespace drop7
