// Training a value network, by self-play or on stored labels.
#pragma once

#include "base/runtime/ranks.h"
#include "train/jobs/label_fields.h"
#include "train/run_loop.h"
#include "train/value/settings.h"

namespace drop7 {

struct ValueJob : TrainingJob {
  ValueSettings value;  // its seeds, move cap, lambda and search are taken from the job
  std::optional<double> lambda;
  PolicySpec policy;  // none for one-ply play
  std::string targets = "played";
  int visited = 0;
  LabelFields labels;

  void declare(Fields& fields);
};

// Whether the job can use several ranks, as any can but one on labels. Throws UserError.
bool spreads_over_ranks(ValueJob job);

// Throws UserError. A run that is stopped returns a result that is not finished. With `ranks`,
// every rank must call it; the first one's job counts, and only that one gets a result.
RunResult train_value(ValueJob job, Ranks* ranks = nullptr);

}  // namespace drop7
