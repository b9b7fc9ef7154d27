#pragma once

// The trainer of n-tuple tables: its threads, its state and its files. lessons.h has what it
// learns.

#include <optional>

#include "ntuple/model.h"
#include "train/labels/label_set.h"
#include "train/tables/lessons.h"

namespace drop7 {

// On one thread the weights depend only on the settings and the budget, however the run is
// cut into chunks or resumed.
class TableLearner final : public Learner {
 public:
  // Throws UserError.
  explicit TableLearner(TableTraining settings);

  void train(const Chunk& chunk) override;
  TrainingTotals totals() const override { return totals_; }
  std::shared_ptr<const Leaf> leaf() const override;
  std::optional<double> held_out_error(int threads) const override;
  std::optional<double> learning_rate() const override { return rate_; }
  std::string file_extension() const override { return ".d7t"; }
  std::string save(const fs::path& file, const std::vector<SeedRange>& validated_on = {},
                   std::string_view envelope = {}) const override;
  std::unique_ptr<Learner> copy_to_save(int threads) const override;
  Node sources() const override;
  Node notes() const override;
  void write_state(ByteSink& out) override;
  void resume(ByteSource& in) override;

  const Tables& tables() const { return shared_->tables(); }

 private:
  float rate_share(const Chunk& chunk, std::uint64_t moves) const;
  // Runs `work` on each of the chunk's threads, and adds up what they return.
  void work_together(const Chunk& chunk, const std::function<TrainingTotals(TableUpdater&)>& work);
  void play_games(const Chunk& chunk);
  void learn_labels(const Chunk& chunk);

  TableTraining settings_;
  std::optional<SharedTables> shared_;
  TableHistory earlier_;  // of the tables that the run began from
  TrainingTotals totals_;
  double rate_ = settings_.rule.alpha;
  std::optional<LabelOrder> label_order_;
  mutable std::vector<Siblings> held_out_;  // once it is asked for
};

}  // namespace drop7
