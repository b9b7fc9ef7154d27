// What ends a training run: its budgets, and the requests to stop.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <thread>

#include "base/files/path.h"
#include "base/runtime/host.h"
#include "train/learner.h"
#include "train/run_loop.h"

namespace drop7 {

// The first multiple of `step` above `moves`. Chunks, validation points and checkpoints all fall on
// such multiples, so a resumed run meets them where an unbroken one does.
constexpr std::uint64_t next_multiple(std::uint64_t moves, std::uint64_t step) {
  return (moves / step + 1) * step;
}

// How far a run has to go. Moves and games are its goal, if it has either; the clock is then only
// a pause, and leaves the learning schedule alone. Where the clock is the goal, a stopped run gets
// only the rest of its time, and a finished one that is resumed has as long again. `seconds` counts
// all pieces of the run.
class RunBudget {
 public:
  RunBudget(const TrainingJob& job, const RunState& state);

  TimeGoal time_goal() const { return {start_, has_count_ ? start_ : deadline_}; }

  bool out_of_time(double seconds) const { return seconds >= deadline_; }
  bool must_pause(double seconds) const { return has_count_ && out_of_time(seconds); }
  std::optional<StopReason> goal_reached(const TrainingTotals& totals, double seconds) const;

  // Of the goal, from 0 to 1.
  double share_spent(std::uint64_t moves, std::uint64_t games, double seconds) const;
  // Of whichever budget is nearest its end.
  double progress(const TrainingTotals& totals, double seconds) const;

  // The total of moves at which the next chunk ends.
  std::uint64_t chunk_end(std::uint64_t moves) const;

 private:
  const TrainingJob& job_;
  bool has_count_;
  double start_;
  double deadline_;
};

constexpr std::string_view kStopFileName = "STOP";

// Looks for the host's stop, a STOP file and the memory limit on a thread of its own, so that the
// training threads need only read a flag.
class StopWatcher {
 public:
  // `on_tick` is called on that thread, some fifty times a second, and must not throw.
  StopWatcher(const TrainingJob& job, std::function<void()> on_tick);

  // What was seen first. Cheap and thread-safe.
  std::optional<StopReason> seen() const {
    const StopReason reason = seen_.load(std::memory_order_relaxed);
    return reason == kNothing ? std::nullopt : std::optional(reason);
  }
  // The same, after looking afresh.
  std::optional<StopReason> look();
  // Whether so much more fits under the memory limit. If not, that is a reason to stop.
  bool may_allocate(std::uint64_t bytes);

 private:
  static constexpr StopReason kNothing = StopReason::kMoves;  // which is never seen from here

  void watch(const std::stop_token& ending);

  const std::stop_token stop_ = current_host().stop;
  const fs::path stop_file_;
  const std::uint64_t memory_limit_;
  const std::function<void()> on_tick_;
  std::atomic<StopReason> seen_ = kNothing;
  std::jthread thread_;
};

}  // namespace drop7
