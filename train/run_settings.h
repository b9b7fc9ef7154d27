#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files/path.h"
#include "drop7/position.h"
#include "drop7/seeds.h"

namespace drop7 {

// The model plays these seeds as the reference search's leaf, paired against the fair leaf.
struct ValidationSettings {
  SeedRange seeds;                // none, for a run that does not validate
  std::uint64_t every_moves = 0;  // 0: only when the run finishes
  std::uint64_t quick_every =
      0;  // moves between one-ply means on those seeds, which choose nothing
  int depth = 3;
  bool luck = false;       // luck-adjusted scores decide the margin
  int plateau_window = 0;  // 0: no plateau rule
  int plateau_min_points = 0;
};

// By the name of the flag, without its dashes. A flag that takes no value has "true".
using RunOptions = std::map<std::string, std::vector<std::string>>;

struct RunSettings {
  std::string subject;  // what is trained, for the log and the report, like "tables rows,cols"
  fs::path folder;
  bool resume = false;
  bool continues = false;  // asks for the goal that it had, and for no more
  int threads = 1;         // on each rank
  int ranks = 1;

  // For the record alone.
  std::string command;
  RunOptions options;

  // The learner's games. The loop checks and records the seeds, and validates under the same cap.
  SeedRange seeds;
  int move_cap = kDefaultMoveCap;
  bool allow_protected_seeds = false;

  // The first budget to be spent ends the run. See RunBudget.
  std::optional<std::uint64_t> moves;
  std::optional<std::uint64_t> games;
  std::optional<double> wall_seconds;
  std::optional<std::uint64_t> max_memory;  // in bytes; by default, what the machine allows

  std::optional<std::uint64_t> chunk_moves;       // by default chunks grow with the run
  std::optional<std::uint64_t> checkpoint_every;  // in moves, 0 for never; by default ten minutes
  bool final_checkpoint = true;                   // a run that stops early always leaves one
  bool checkpoints = true;                        // on the way

  ValidationSettings validation;
};

// Throws UserError for a run that could not end, or whose seeds are protected or overlap.
void check_run_settings(const RunSettings& settings);

}  // namespace drop7
