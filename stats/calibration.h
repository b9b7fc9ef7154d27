#pragma once

// How often the tests pass, found by resampling real games.

#include <string>
#include <vector>

#include "stats/sequential.h"
#include "stats/statistics.h"

namespace drop7 {

struct CalibrationSettings {
  int experiments = 2'000;
  int games = 512;           // of a fixed screen
  int stage_games = 20'000;  // the cap of each sequential stage
  double sequential_effect = kDefaultSequentialEffect;
  BootstrapSettings bootstrap{};
  int threads = 1;
};

// Two ways to take the true difference out of real pairs of scores.
enum class NoDifference {
  kSwapped,  // each pair is swapped at random, so the arms are alike in every way
  kShifted,  // the candidate is moved to the reference's mean, so their shapes still differ
};

struct PassRate {
  std::string test;
  double promise = 0;  // the most that it may pass with no true difference
  double rate = 0;
  double mean_games = 0;

  // Within three binomial standard errors.
  bool keeps_promise(int experiments) const;
};

// An arm's part in a contrast whose betas are fitted. One whose own beta is fixed has its adjusted
// scores here, and no luck.
struct FittedArm {
  double sign = 1;
  std::vector<double> scores;
  std::vector<double> luck;
  double given_beta = 0;
};

// A rate for the verdict, the gate, each sequential stage and both stages. With `real_effect` the
// candidate then gains what each test is meant to see: visible_effect() for a fixed screen and the
// stated effect for a sequential one. Throws UserError if the differences never vary.
// With `fitted`, the candidate's arms and then the reference's, every experiment fits its own
// betas.
std::vector<PassRate> pass_rates(const PairedScores& raw, const PairedScores& deciding,
                                 NoDifference kind, bool real_effect,
                                 const CalibrationSettings& settings,
                                 std::vector<FittedArm> fitted = {});

}  // namespace drop7
