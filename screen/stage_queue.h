#pragma once

// The games of one stage of a screen that are still wanted.

#include <map>
#include <mutex>

#include "base/runtime/progress.h"
#include "play/journal.h"
#include "screen/records/stages.h"

namespace drop7 {

// Hands out a stage's missing games, mostly in seed order, and journals each as it comes back.
class StageQueue final : public GameQueue {
 public:
  StageQueue(GameTable& table, std::size_t stage, const Shard& shard, Journal& journal);

  std::optional<Job> take() override;
  void finish(std::size_t arm, const GameRecord& game) override;

  // Only while no game is in play.
  const StageProgress& progress() const { return progress_; }

 private:
  struct ArmCost {
    double seconds = 0;  // of the games that this run has played, their judging included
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
  std::map<std::pair<std::size_t, std::uint32_t>, Stopwatch> in_play_;  // by arm and seed
  std::uint64_t done_ = 0;
  std::optional<ProgressMeter> meter_;
};

}  // namespace drop7
