#pragma once

// N-tuple tables that learn from their own games, by TD(0) with temporal coherence.

#include <optional>

#include "ntuple/direct.h"
#include "ntuple/model.h"
#include "train/learner.h"
#include "train/tables/shared_tables.h"

namespace drop7 {

struct TableTraining {
  std::string layout;  // empty: that of `init_from`, or else the base layout
  SeedRange seeds;     // played in order, and again from the start when they run out
  int move_cap = kDefaultMoveCap;
  fs::path init_from{};  // promoted if `layout` adds fill buckets
  CoherenceRule rule{};
  float optimistic_rises = kOptimisticRises;
  double epsilon = 0;  // the share of moves that are played at random
  int reveal_samples = kDirectSamples;
  std::uint32_t train_seed = 0;  // of the random moves
  bool resumes = false;          // `init_from` is this run's checkpoint
};

// On one thread the weights depend only on the settings and the number of games, however the run
// is cut into chunks or resumed.
class TableLearner final : public Learner {
 public:
  // Throws UserError.
  explicit TableLearner(TableTraining settings);

  void train(const Chunk& chunk) override;
  TrainingTotals totals() const override { return totals_; }
  std::shared_ptr<const Leaf> leaf() const override;
  std::optional<double> learning_rate() const override { return settings_.rule.alpha; }
  std::string file_extension() const override { return ".d7t"; }
  std::string save(const fs::path& file, const std::vector<SeedRange>& validated_on = {},
                   std::string_view envelope = {}) const override;
  std::unique_ptr<Learner> copy_to_save(int threads) const override;
  void write_state(ByteSink& out) override;
  void resume(ByteSource& in) override;

  const Tables& tables() const { return shared_->tables(); }

 private:
  TrainingTotals play_game(std::uint64_t number, TableUpdater& updater, DirectPlayer& player) const;

  TableTraining settings_;
  std::optional<SharedTables> shared_;
  TableHistory earlier_;  // of the tables that the run began from
  TrainingTotals totals_;
};

}  // namespace drop7
