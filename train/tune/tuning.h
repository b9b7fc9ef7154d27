#pragma once

// Tuning a policy's exposed numbers on a lease of their own.

#include <optional>
#include <string>
#include <vector>

#include "base/files/path.h"
#include "play/cluster.h"
#include "search/policies.h"
#include "train/tune/spsa.h"

namespace drop7 {

constexpr const char* kTuningFile = "tuning.json";
constexpr const char* kTunedWeightsFile = "weights.txt";

struct TuningSettings {
  PolicySpec policy;
  std::vector<std::string> knobs;  // see parse_knobs
  SpsaSchedule schedule{};
  int games = 64;                    // for each side of an iteration
  std::optional<SeedRange> seeds{};  // or else a fresh block
  int move_cap = kDefaultMoveCap;
  std::optional<PolicySpec> judge{};
  fs::path out{};
  fs::path ledger{};
  int threads = 1;
  int judge_depth = 1;
  // If set, the objective is regret on this suite (the built-in one, if the path is empty), and
  // `games` counts positions.
  std::optional<fs::path> suite{};
};

struct Tuned {
  std::string seeds;  // the ranges that it has spent, with spaces between
  Parameters values;
};

// Saves its state after every iteration, and takes it up if the settings are the same, but for
// the number of iterations. A fair
// policy's result is also left as a weights file. Throws UserError or Interrupted.
Tuned tune(const TuningSettings& settings, const Cluster& cluster = {});

// For the ranks other than the first. They share the games, and have no part in regret.
void follow_tuning(const TuningSettings& settings, const Cluster& cluster);

}  // namespace drop7
