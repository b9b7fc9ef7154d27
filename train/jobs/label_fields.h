// The settings of a trainer that can learn stored labels.
#pragma once

#include "train/labels/label_set.h"
#include "train/training_job.h"

namespace drop7 {

struct LabelFields {
  std::vector<fs::path> files;  // or folders of them
  std::optional<int> epochs;

  void declare(Fields& fields);
  // Reads the files through, and gives the job their seeds and its budget. Throws UserError, also
  // if one of the fields `of_play` is given, since the run plays no games.
  LabelSet open(TrainingJob& job, const Fields& fields, std::initializer_list<const char*> of_play);
};

}  // namespace drop7
