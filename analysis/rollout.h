// The value of each column of a position, by playing on from it.
#pragma once

#include "analysis/rollout_figures.h"
#include "base/files/path.h"
#include "play/cluster.h"
#include "search/spec.h"

namespace drop7 {

constexpr std::uint32_t kMostTrials = 1'000'000;

struct RolloutSettings {
  Position position{};
  ColumnSet columns = kEveryColumn;
  std::uint32_t seed = 0;
  std::optional<int> horizon{};  // moves, the first included; the judge values the board after them
  int judge_depth = 1;

  // The first limit that is reached ends it.
  std::uint32_t most_trials = kMostTrials;
  std::optional<double>
      precision{};  // the standard error of each remaining column against the leader
  std::optional<double> seconds{};  // in all of its pieces
  bool drops_columns = true;        // that are clearly behind

  fs::path folder{};  // keeps the trials, so that it can resume; may be empty
  int threads = 1;
};

struct Rollout {
  RolloutFigures figures;
  std::string ending;  // like "the precision is reached"
  std::string player;  // its label
};

// If the folder holds a rollout, these become the players that they stood for when it began.
void recall_players(const fs::path& folder, PolicySpec& policy, PolicySpec& judge);

// Unless a time ends it, the result is the same on any threads or ranks, resumed or not. Ranks
// other than the first return nothing. Throws UserError or Interrupted.
std::optional<Rollout> roll_out(const Policy& policy, const LoadedLeaf& judge,
                                const RolloutSettings& settings, const Cluster& cluster = {});

}  // namespace drop7
