// Training n-tuple tables: by self-play, from a teacher, or on stored labels.
#pragma once

#include "train/jobs/label_fields.h"
#include "train/run_loop.h"
#include "train/tables/learner.h"

namespace drop7 {

struct TablesJob : TrainingJob {
  // Its seeds, move cap, starting model, teacher and labels are taken from the job.
  TableTraining tables;
  PolicySpec teacher;  // a leaf's name, or none
  LabelFields labels;

  void declare(Fields& fields);
  bool is_taught() const { return !teacher.policy.empty() || !labels.files.empty(); }
};

// Throws UserError. A run that is stopped returns a result that is not finished.
RunResult train_tables(TablesJob job);

}  // namespace drop7
