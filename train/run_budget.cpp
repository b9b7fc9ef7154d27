#include "train/run_budget.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <condition_variable>

#include "base/runtime/machine.h"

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

namespace {

constexpr std::chrono::milliseconds kTick(20);

// The rest is for reaching a clean point and saving.
constexpr double kUsableShareOfMemory = 0.9;

bool fits_address_space(std::uint64_t bytes) {
  constexpr std::uint64_t kRoomToSave = 16 << 20;
  return address_space_left().value_or(UINT64_MAX) >= bytes + kRoomToSave;
}

}  // namespace

StopWatcher::StopWatcher(const TrainingJob& job, std::function<void()> on_tick)
    : stop_file_(job.out / kStopFileName),
      memory_limit_(job.max_memory.value_or(memory_limit())),
      on_tick_(std::move(on_tick)),
      thread_([this](const std::stop_token& ending) { watch(ending); }) {}

std::optional<StopReason> StopWatcher::look() {
  if (seen()) return seen();
  std::error_code unreadable;
  if (stop_.stop_requested()) {
    seen_ = StopReason::kInterrupt;
  } else if (fs::exists(stop_file_, unreadable)) {
    seen_ = StopReason::kStopFile;
  } else if (resident_memory() > kUsableShareOfMemory * memory_limit_ || !fits_address_space(0)) {
    seen_ = StopReason::kMemory;
  }
  return seen();
}

bool StopWatcher::may_allocate(std::uint64_t bytes) {
  if (resident_memory() + bytes <= memory_limit_ && fits_address_space(bytes)) return true;
  if (!seen()) seen_ = StopReason::kMemory;
  return false;
}

void StopWatcher::watch(const std::stop_token& ending) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any wake;
  while (!wake.wait_for(lock, ending, kTick, [&] { return ending.stop_requested(); })) {
    look();
    on_tick_();
  }
}

}  // namespace drop7
