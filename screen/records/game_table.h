#pragma once

#include <optional>
#include <vector>

#include "play/runner.h"
#include "screen/records/artifact.h"
#include "screen/records/plan.h"

namespace drop7 {

// A place for every game of a plan, which must outlive it.
class GameTable {
 public:
  explicit GameTable(const Plan& plan);

  // Throws UserError if the plan has no such game.
  void put(std::size_t arm, const GameRecord& game);
  bool has(const Job& job) const { return games_[index_of(job)].has_value(); }
  bool has_all_arms(std::uint32_t seed) const;

  // Both need the games that they are asked for. Each range is a stage.
  std::vector<ArmGames> collect(const std::vector<SeedRange>& ranges) const;
  const GameRecord& at(const Job& job) const { return games_[index_of(job)].value(); }

 private:
  std::size_t index_of(const Job& job) const;

  const Plan& plan_;
  std::vector<std::optional<GameRecord>> games_;
};

}  // namespace drop7
