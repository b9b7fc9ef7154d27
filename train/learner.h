#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files/path.h"
#include "base/files/stream.h"
#include "base/text/document.h"
#include "drop7/seeds.h"
#include "search/leaf.h"

namespace drop7 {

// Totals since the run began, earlier pieces of a resumed run included.
struct TrainingTotals {
  std::uint64_t moves = 0;
  std::uint64_t games = 0;   // finished ones
  std::uint64_t points = 0;  // scored in those games
  double error = 0;          // the sum over moves of |target - value|, in rises

  void operator+=(const TrainingTotals& more) {
    moves += more.moves;
    games += more.games;
    points += more.points;
    error += more.error;
  }
};

// A stretch of training between two turns of the run loop.
struct Chunk {
  std::uint64_t until_moves = 0;  // return by the first clean point with this many moves in total
  std::uint64_t until_games = 0;  // or with this many games
  int threads = 1;
  std::function<bool()> should_stop;  // cheap and thread-safe; if true, return at a clean point
  // The share of the run's budget that is spent, 0 to 1, once this many moves are made in total.
  // Thread-safe. For learning-rate schedules.
  std::function<double(std::uint64_t moves)> share_spent;
  // Asked before an allocation so large that it could jump the memory limit. If false, do without:
  // the run is about to stop. Thread-safe, and not cheap.
  std::function<bool(std::uint64_t bytes)> may_allocate = [](std::uint64_t) { return true; };
};

// A model that learns, plugged into the run loop, which calls one member at a time.
class Learner {
 public:
  virtual ~Learner() = default;

  virtual void train(const Chunk& chunk) = 0;
  // Called when training has reached the run's goal, before the last validation point.
  virtual void conclude(int /*threads*/) {}
  virtual TrainingTotals totals() const = 0;

  // The model as it stands, for validation. Valid until train() is next called.
  virtual std::shared_ptr<const Leaf> leaf() const = 0;

  // In points, for a learner that holds some of its targets out. It may take a second.
  virtual std::optional<double> held_out_error(int /*threads*/) const { return std::nullopt; }
  virtual std::optional<double> learning_rate() const { return std::nullopt; }

  // Like ".d7t".
  virtual std::string file_extension() const = 0;
  // Writes the model atomically, and returns its SHA-256. `validated_on` joins the seeds that it
  // has read. With an envelope, the file is a checkpoint.
  virtual std::string save(const fs::path& file, const std::vector<SeedRange>& validated_on = {},
                           std::string_view envelope = {}) const = 0;
  // For a learner so large that saving it takes seconds: a copy that can be saved while this
  // trains.
  virtual std::unique_ptr<Learner> copy_to_save(int /*threads*/) const { return nullptr; }

  // What the files that it learns from hold. A run may go on only with the same.
  virtual Node sources() const { return Node::table(); }
  // What it must know from a checkpoint before it is made, such as its player.
  virtual Node notes() const { return Node::table(); }
  // All else that it needs to go on: counts, the optimiser, games in play.
  virtual void write_state(ByteSink& out) = 0;
  // Reads that back, in a learner that started from the checkpoint's model with the same settings.
  virtual void resume(ByteSource& in) = 0;
};

}  // namespace drop7
