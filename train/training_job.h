// The settings that every trainer has.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drop7/position.h"
#include "play/job.h"

namespace drop7 {

// The model plays these seeds as the reference search's leaf, paired against the fair leaf.
struct ValidationSettings {
  SeedRange seeds{0x20000000, 0};  // none, for a run that does not validate
  std::uint64_t every_moves = 0;   // 0: only when the run finishes
  std::uint64_t quick_every = 0;   // moves between one-ply means, which choose nothing
  int depth = 3;
  bool luck = false;       // luck-adjusted scores decide the margin
  int plateau_window = 0;  // 0: no plateau rule
  int plateau_min_points = 0;
};

constexpr SeedRange kUsualTrainingSeeds{0x40000000, 0x08000000};

struct TrainingJob : JobBase {
  fs::path out;
  fs::path settings;
  fs::path init_from;
  fs::path ledger;
  std::string experiment_id;
  bool resume = false;
  bool continues = false;  // asks for the goal that it had, and for no more

  // The learner's games. Validation is under the same cap.
  SeedRange seeds = kUsualTrainingSeeds;
  int move_cap = kDefaultMoveCap;
  bool allow_protected_seeds = false;

  // The first budget to be spent ends the run. See RunBudget.
  std::optional<std::uint64_t> moves;
  std::optional<std::uint64_t> games;
  std::optional<double> wall_seconds;
  std::optional<std::uint64_t> max_memory;  // in bytes

  std::optional<std::uint64_t> chunk_moves;
  std::optional<std::uint64_t> checkpoint_every;  // see checkpoint_moves()
  bool no_final_checkpoint = false;               // a run that stops early always leaves one
  bool no_checkpoint = false;
  ValidationSettings validation;

  // The rest are no settings, but what the caller or the trainer says of this start.
  std::string command;                  // as it was typed, for the log
  std::optional<double> trial_seconds;  // see train/training.h
  std::string subject;                  // what is trained, like "tables rows,cols"
  int ranks = 1;
  // For a trainer that learns stored games: their seeds, and the moves in all of its epochs.
  std::vector<SeedRange> stored_seeds;
  std::optional<std::uint64_t> epoch_moves;

  void declare(Fields& fields);
  // For a trainer that plays: seeds, budgets and validation.
  void declare_self_play(Fields& fields);

  std::vector<SeedRange> training_seeds() const {
    return stored_seeds.empty() ? std::vector{seeds} : stored_seeds;
  }
  std::optional<std::uint64_t> most_moves() const { return epoch_moves ? epoch_moves : moves; }
  // Moves between checkpoints: 0 for never, and nothing if the clock decides.
  std::optional<std::uint64_t> checkpoint_moves() const;
};

// Turns validation on if any of its fields asks for it. Throws UserError if they contradict each
// other.
void settle_validation(ValidationSettings& validation, const Fields& fields);
// Does that, and also refuses a run that could not end, and seeds that are protected or overlap.
void settle_training(TrainingJob& job, const Fields& fields);

}  // namespace drop7
