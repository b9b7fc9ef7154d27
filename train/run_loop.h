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

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "train/learner.h"
#include "train/run_settings.h"
#include "train/run_state.h"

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
std::string_view to_text(StopReason reason);

struct RunResult {
  StopReason reason = StopReason::kMoves;
  bool finished = false;  // false if the run stopped short of its goal, and can be resumed
  TrainingTotals totals;
  RunState state;
  fs::path report{};
  fs::path final_model;
  std::string final_sha256;
  fs::path best_model;                     // empty without a validation point
  std::optional<double> held_out_error{};  // of the final model
};

bool holds_checkpoint(const fs::path& folder);

using MakeLearner = std::function<std::unique_ptr<Learner>()>;

// Told of each block of seeds before any is played. `role` is "training" or "validation".
using RecordSeeds = std::function<void(const SeedRange& seeds, std::string_view role)>;

// Makes the learner only once the settings and the folder have passed their checks. Stops cleanly
// at a file named STOP in the folder, at the memory limit, and at the host's stop.
RunResult run_training(const RunSettings& settings, const MakeLearner& make_learner,
                       const RecordSeeds& record_seeds = {});

}  // namespace drop7
