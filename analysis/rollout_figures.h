// What a rollout's trials say.
#pragma once

#include <array>
#include <vector>

#include "analysis/losses.h"
#include "play/record.h"

namespace drop7 {

// By column, in the order of their numbers. A column that is not rolled out has none.
using Trials = std::array<std::vector<GameRecord>, kColumns>;

struct ColumnFigures {
  int column = 0;
  std::size_t trials = 0;
  MeanAndError value{};
  MeanAndError behind{};  // the leader, trial by trial
  double chance_best = 0;
};

struct RolloutFigures {
  std::vector<ColumnFigures> columns;
  int leader = 0;  // among those with the most trials
  double beta = 0;
  // Trials with neither common numbers nor luck taken out that tell the two best apart as well as
  // one of these. Nothing if these are too few to tell, or have no noise.
  std::optional<double> plain_trials{};
};

// With `fit`, each block of trials has a beta that is fitted on the others, or `beta` if they are
// too few.
RolloutFigures figures_of(const Trials& trials, double beta, bool fit);

}  // namespace drop7
