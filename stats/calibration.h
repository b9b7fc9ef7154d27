#pragma once

// How often the tests pass, found by resampling real games.

#include "stats/paired.h"
#include "stats/sequential.h"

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

// A rate for the verdict, the gate, each sequential stage and both stages. With `real_effect` the
// candidate then gains what each test is meant to see: visible_effect() for a fixed screen and the
// stated effect for a sequential one. Throws UserError if the differences never vary.
// Every experiment fits its own betas, for the outcomes that are marked so.
std::vector<PassRate> pass_rates(const std::vector<SeedOutcomes>& seeds, NoDifference kind,
                                 bool real_effect, const CalibrationSettings& settings);

}  // namespace drop7
