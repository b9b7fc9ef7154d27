// The value of each column of a position, by playing on from it.
#pragma once

#include <array>
#include <vector>

#include "analysis/losses.h"
#include "play/job.h"
#include "play/jobs/game_options.h"
#include "play/jobs/kept_run.h"
#include "play/record.h"
#include "search/named/policy_fields.h"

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

constexpr std::uint32_t kMostTrials = 1'000'000;

struct RolloutSettings {
  Position position{};
  ColumnSet columns = kEveryColumn;
  std::uint32_t seed = 0;
  std::optional<int> horizon{};  // moves, the first included; the judge values the board after them
  int judge_depth = 1;

  // The first limit that is reached ends it. The precision is the standard error of each remaining
  // column against the leader.
  std::uint32_t most_trials = kMostTrials;
  std::optional<double> precision{};
  std::optional<double> seconds{};  // over all of its starts
  bool drops_columns = true;        // that are clearly behind

  int threads = 1;
};

struct Rollout {
  RolloutFigures figures;
  std::string ending;  // like "the precision is reached"
  std::string player;  // its label
  std::optional<int> horizon;
};

// `drop7 rollout`.
struct RolloutJob : JobBase {
  PositionOptions position{};
  PolicySpec policy{"value-direct"};
  JudgeOptions judge{};
  RolloutSettings settings{};  // the fields above and below decide its position, trials and threads
  std::optional<std::uint64_t> trials{};
  fs::path out{};

  void declare(Fields& fields);
};

// Unless a time ends it, the result is the same on any threads or ranks, resumed or not. Only the
// first rank has one. Both throw UserError or Interrupted.
Rollout run_rollout(RolloutJob job, const Cluster& cluster = {});
// For players that are loaded already. It keeps nothing.
Rollout roll_out(const Policy& policy, const LoadedLeaf& judge, const RolloutSettings& settings);

}  // namespace drop7
