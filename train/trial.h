// A trial of a training run. It refuses what the run would refuse, and leaves a model of the right
// shape for later steps to be tried on. It keeps no log, and enters no seeds in the ledger, so its
// model must be thrown away.
#pragma once

#include "train/run_loop.h"

namespace drop7 {

// Trains for the job's `trial_seconds`. If those are above 0, the result has a rough `cost`.
RunResult run_trial(const TrainingJob& job, Learner& learner);

}  // namespace drop7
