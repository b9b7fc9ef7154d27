#pragma once

#include <string>

#include "drop7/seeds.h"
#include "train/batch_gradient.h"

namespace drop7 {

struct ValueSettings {
  NetworkShape shape{};
  SeedRange seeds{0x40000000, 0x08000000};
  int move_cap = kDefaultMoveCap;
  int batch = 2048;  // moves played, and samples learned, in a step; a multiple of kBatchLanes
  int pool = 32768;  // samples that wait, shuffled, before any is learned
  double learning_rate = 5e-4;
  double decay_share = 0.7;  // the rate falls over this last share of the budget
  double lambda = 0.5;
};

// The settings as the flags of `drop7 train value`.
std::string to_flags(const ValueSettings& settings);

}  // namespace drop7
