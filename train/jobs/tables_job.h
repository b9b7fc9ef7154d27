// Training n-tuple tables by self-play.
#pragma once

#include "train/run_loop.h"
#include "train/tables/learner.h"

namespace drop7 {

struct TablesJob : TrainingJob {
  TableTraining tables;  // its seeds, move cap and starting model are taken from the job

  void declare(Fields& fields);
};

// Throws UserError. A run that is stopped returns a result that is not finished.
RunResult train_tables(TablesJob job);

}  // namespace drop7
