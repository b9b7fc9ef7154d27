// What a move lost, by rollouts: one set of trials chooses the better column, and another values
// it.
#pragma once

#include "analysis/rollout.h"

namespace drop7 {

struct LossTrials {
  std::shared_ptr<const Policy> player;  // after the first move
  std::uint32_t count = 0;               // for each column, in each set
  std::optional<int> horizon{};
};

struct RolledChoice {
  // The column played, unless the leader is more than a standard error ahead of it.
  int better;
  // The leader's lead, which errs high because the same trials chose it.
  double lead;
};

// Each `draw` has random numbers of its own. Both throw UserError or Interrupted.
class LossRoller {
 public:
  LossRoller(const LossTrials& trials, const LoadedLeaf& judge, int threads)
      : trials_(trials), judge_(judge), threads_(threads) {}

  RolledChoice choose(const Position& position, int played, ColumnSet rivals,
                      std::uint32_t draw) const;
  double loss(const Position& position, int played, int better, std::uint32_t draw) const;

 private:
  RolloutFigures roll(const Position& position, ColumnSet columns, std::uint32_t draw,
                      bool drops_columns) const;

  const LossTrials& trials_;
  const LoadedLeaf& judge_;
  int threads_;
};

}  // namespace drop7
