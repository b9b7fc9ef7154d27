#pragma once

// The games of one stage of a screen: which are still wanted, and when the stage is over.

#include <atomic>
#include <mutex>
#include <optional>

#include "screen/sequential.h"
#include "store/progress.h"
#include "study/game_table.h"
#include "study/journal.h"

namespace drop7 {

// Follows the finished games in seed order, never in their order of finishing, since short games
// finish first. The plan and the table must outlive it.
class StageProgress {
 public:
  StageProgress(const Plan& plan, std::size_t stage, const GameTable& table,
                const Shard& shard = {});

  // Takes in what has been added to the table.
  void catch_up();

  bool finished() const { return counted_ == seeds_.count || (test_ && test_->decided()); }
  SeedRange counted() const { return {seeds_.start, counted_}; }
  const std::optional<SequentialTest>& test() const { return test_; }  // if it is sequential
  // Whether a next stage, if there is one, is to be played.
  bool passed() const { return test_ && test_->passed(); }

 private:
  const Plan& plan_;
  const GameTable& table_;
  Shard shard_;
  SeedRange seeds_;
  std::uint64_t counted_ = 0;
  std::optional<SequentialTest> test_;
};

// The stages that the table's games reach. Throws UserError if a game of theirs is missing.
std::vector<StageProgress> finished_stages(const Plan& plan, const GameTable& table);
std::vector<SeedRange> counted_seeds(const std::vector<StageProgress>& stages);

// Hands out a stage's missing games, mostly in seed order, and journals each as it comes back.
class StageQueue final : public GameQueue {
 public:
  StageQueue(const Plan& plan, std::size_t stage, const Shard& shard, GameTable& table,
             Journal& journal);

  std::optional<Job> take() override;
  void finish(std::size_t arm, const GameRecord& game) override;
  void abandon() override { abandoned_ = true; }
  bool abandoned() const override { return abandoned_; }

  // Only while no game is in play.
  const StageProgress& progress() const { return progress_; }

 private:
  struct ArmCost {
    double seconds = 0;  // of the games that this run has played
    double played = 0;
    double left = 0;
  };

  void put_quick_arms_last();
  double multiple_left() const;

  std::mutex mutex_;
  GameTable& table_;
  Journal& journal_;
  StageProgress progress_;
  std::vector<Job> missing_;
  std::vector<ArmCost> costs_;
  std::size_t taken_ = 0;
  std::uint64_t done_ = 0;
  std::optional<ProgressMeter> meter_;
  std::atomic<bool> abandoned_;
};

}  // namespace drop7
