// A screen's games as they come in, and when each stage is over.
#pragma once

#include "play/runner.h"
#include "play/shard.h"
#include "screen/records/plan.h"

namespace drop7 {

// A place for every game of a plan, which must outlive it.
class GameTable {
 public:
  explicit GameTable(const Plan& plan) : plan_(plan), games_(plan.seeds.count * plan.arms.size()) {}

  const Plan& plan() const { return plan_; }
  // Throws UserError if the plan has no such game.
  void put(std::size_t arm, const GameRecord& game);
  // Whether the plan calls for that game, and it is not here.
  bool lacks(const Job& job) const {
    return plan_.plays(job.arm, job.seed) && !games_[index_of(job)];
  }
  const GameRecord& at(const Job& job) const { return games_[index_of(job)].value(); }

 private:
  std::size_t index_of(const Job& job) const {
    return (job.seed - plan_.seeds.start) * plan_.arms.size() + job.arm;
  }

  const Plan& plan_;
  std::vector<std::optional<GameRecord>> games_;
};

// Follows the finished games in seed order, never in their order of finishing, since short games
// finish first. The table must outlive any call of catch_up().
class StageProgress {
 public:
  StageProgress(const GameTable& table, std::size_t stage, const Shard& shard = {});

  // Takes in what has been added to the table.
  void catch_up();

  bool finished() const { return counted_ == seeds_.count || (test_ && test_->decided()); }
  SeedRange counted() const { return {seeds_.start, counted_}; }
  const std::optional<SequentialTest>& test() const { return test_; }  // if it is sequential
  // Whether a next stage, if there is one, is to be played.
  bool passed() const { return test_ && test_->passed(); }

 private:
  // Of the one contrast's deciding scores.
  SeedOutcomes outcomes_on(std::uint32_t seed) const;

  const GameTable& table_;
  Shard shard_;
  SeedRange seeds_;
  std::uint64_t counted_ = 0;
  std::optional<SequentialTest> test_;
  Adjuster adjuster_;
};

struct StageResult {
  SeedRange counted;
  SequentialTest test;
};

struct CountedGames {
  std::vector<ArmGames> arms;       // with their betas
  std::vector<StageResult> stages;  // those played, if the screen is sequential
};

// The games that the stages count. Throws UserError if one is missing.
CountedGames counted_games(const GameTable& table);

}  // namespace drop7
