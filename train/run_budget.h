#pragma once

#include <cstdint>
#include <optional>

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

}  // namespace drop7
