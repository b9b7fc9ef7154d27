// `drop7 tune`: tuning a policy's exposed numbers on a lease of their own.
#pragma once

#include "play/cluster.h"
#include "play/job.h"
#include "search/named/policy_fields.h"
#include "train/tune/spsa.h"

namespace drop7 {

constexpr const char* kTuningFile = "tuning.json";
constexpr const char* kTunedWeightsFile = "weights.txt";

struct TuningJob : JobBase {
  PolicySpec policy{};
  std::vector<std::string> knobs{};  // see parse_knobs
  SpsaSchedule schedule{};
  fs::path out{};
  fs::path ledger{};
  std::string objective = "score";

  // For the objective "score".
  int games = 64;                    // for each side of an iteration
  std::optional<SeedRange> seeds{};  // or else a fresh block
  int move_cap = kDefaultMoveCap;
  bool luck = false;
  JudgeOptions judge{};
  int judge_depth = 1;

  // For the objective "regret", in which other ranks have no part.
  fs::path suite{};
  int positions = 1000;

  void declare(Fields& fields);
};

struct Tuned {
  std::string seeds;  // the ranges that it has spent, with spaces between
  Parameters values;
};

// Keeps its state after every iteration. A fair policy's result is also left as a weights file.
// Only the first rank has a result. Throws UserError or Interrupted.
Tuned tune(TuningJob job, const Cluster& cluster = {});

}  // namespace drop7
