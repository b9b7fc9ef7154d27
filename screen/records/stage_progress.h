// When a stage of a screen is over.
#pragma once

#include <optional>
#include <vector>

#include "play/shard.h"
#include "screen/records/game_table.h"
#include "stats/sequential.h"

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
  // Of the deciding scores on the stage's next seed.
  double next_difference(std::uint32_t seed);

  const Plan& plan_;
  const GameTable& table_;
  Shard shard_;
  SeedRange seeds_;
  std::uint64_t counted_ = 0;
  std::optional<SequentialTest> test_;
  std::vector<BetaFit> fits_;  // an arm each, of the games counted
};

// The stages that the table's games reach. Throws UserError if a game of theirs is missing.
std::vector<StageProgress> finished_stages(const Plan& plan, const GameTable& table);

// The games that those stages count.
std::vector<ArmGames> counted_games(const Plan& plan, const GameTable& table);

}  // namespace drop7
