#pragma once

// The loop that every trainer shares. It leaves these in its folder:
//
//   final.EXT       the last model
//   best.EXT        the first validation point with the greatest margin
//   checkpoint.EXT  what a resumed run goes on from
//   progress.jsonl  a line for each chunk, validation point and stop
//   report.html     its curves
//   tensorboard/    the same figures
//   reference.json  the fair leaf's validation games

#include <string>
#include <string_view>

#include "train/checkpoint.h"
#include "train/learner.h"
#include "train/training_job.h"
#include "train/validation.h"

namespace drop7 {

enum class StopReason : std::uint8_t {
  kMoves,
  kGames,
  kWallClock,
  kPlateau,
  kStopFile,
  kInterrupt,
  kMemory
};

// Like "the move budget is spent".
std::vector<std::string> names_of(StopReason reason);

struct SavedModel {
  fs::path file;
  std::string sha256;
};

// What a whole run would take.
struct RunCost {
  double seconds = 0;  // not finite if only the plateau rule ends it
  double memory_bytes = 0;
  double disk_bytes = 0;
  double model_bytes = 0;  // of one model's file
};

struct RunResult {
  std::string reason;     // why it stopped, in words
  bool finished = false;  // false if the run stopped short of its goal, and can be resumed
  TrainingTotals totals;
  double seconds = 0;  // in all pieces of the run
  std::vector<ValidationPoint> points;
  ValidationSettings validation{};  // how they were measured
  SavedModel final_model;
  SavedModel best_model;                   // none without a validation point
  std::optional<double> held_out_error{};  // of the final model
  fs::path report{};
  RunCost cost{};  // only of a trial

  bool stopped_by(StopReason cause) const { return reason == to_text(cause); }
};

// What `--format json` prints.
Node to_node(const RunResult& result);

// One piece of a run, from `state` to its next stop: its goal, a file named STOP in the folder, the
// memory limit, or the host's stop. `settings` is for the log. Training::run() calls it.
RunResult run_loop(const TrainingJob& job, const Node& settings, Learner& learner,
                   Validator& validator, RunState state);

}  // namespace drop7
