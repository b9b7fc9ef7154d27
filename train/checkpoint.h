// A checkpoint is a model's file with an envelope in it. The envelope has the same layout for every
// trainer: the run's state as a document, then the learner's own bytes. The file's SHA-256 covers
// it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text/keys.h"
#include "ntuple/model.h"
#include "search/spec.h"
#include "train/learner.h"

namespace drop7 {

struct ValidationPoint {
  std::uint64_t moves = 0;
  double mean = 0;            // the model's raw score
  double reference_mean = 0;  // the fair leaf's
  double raw_margin = 0;
  double margin = 0;  // the one that decides: raw, or luck-adjusted
  double standard_error = 0;
};

void describe(Keys& keys, ValidationPoint& point);

// The index of the first point with the greatest margin. There must be one.
std::size_t best_point(const std::vector<ValidationPoint>& points);

// Whether, from point max(min_points, 2 × window) on, the last `window` margins average no more
// than the `window` before them. Never with a window of 0.
bool has_plateaued(const std::vector<ValidationPoint>& points, int window, int min_points);

// The stretch of a run's seconds that --wall-seconds stood for, when it was the goal.
struct TimeGoal {
  double start = 0;
  double end = 0;
};

// What the run loop keeps in a checkpoint.
struct RunState {
  double seconds = 0;  // in all pieces of the run

  std::optional<TimeGoal> time_goal{};  // none in a new run
  std::uint64_t log_bytes = 0;          // what follows in the progress log is not in the checkpoint
  std::string validation;               // how the points were measured
  std::vector<ValidationPoint> points;
  std::string best_sha256;  // empty while the best point is the checkpoint itself, not yet frozen

  Node settings = Node::table();  // the fields that may not change
  Node sources = Node::table();   // these two are the learner's
  Node notes = Node::table();
};

// A checkpoint must take a run state of up to this size.
constexpr std::size_t kLargestRunState = std::size_t{64} << 20;

void describe(Keys& keys, TimeGoal& goal);
void describe(Keys& keys, RunState& state);

struct Checkpoint {
  fs::path file;
  RunState run;
  std::string learner_state{};
  // What a typed policy stands for in a run whose notes have no record of its player.
  PolicySpec (*unrecorded_player)(const PolicySpec& typed) = nullptr;
};

// Adds the learner's sources, notes and state.
std::string make_envelope(RunState state, Learner& learner);

// Both throw UserError.
Checkpoint open_envelope(std::string_view envelope, const fs::path& file);
Checkpoint read_checkpoint(const fs::path& file);

// The checkpoints of versions 1.0 to 1.2, in which each trainer had a layout of its own. Nothing
// else knows of them.

// Each throws UserError.
Checkpoint upgraded_checkpoint(const TableModel& model, const fs::path& file);
Checkpoint upgraded_checkpoint(std::string_view training_state, bool is_survival,
                               const fs::path& file);

}  // namespace drop7
