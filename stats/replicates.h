// A recipe's mean, when both the games and the training are samples.
#pragma once

#include <vector>

#include "stats/contrast.h"

namespace drop7 {

struct ReplicatedMean {
  std::vector<double> replicates;  // the mean of each
  double mean = 0;
  double standard_error = 0;  // from the games and the training together
  double games_error = 0;     // from the games alone, as a screen has it
  double training_sd = 0;     // between the replicates' true means; 0 if the games explain it all
  double lower = 0;           // one-sided bounds at kAlpha / family
  double upper = 0;

  Verdict verdict() const;
};

// differences[r][g] is replicate r less the reference, in game g. There are at least two of each.
ReplicatedMean replicated_mean(const std::vector<std::vector<double>>& differences,
                               std::size_t family = 1);

}  // namespace drop7
