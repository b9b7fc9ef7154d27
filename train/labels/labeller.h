// `drop7 label`: the tree search plays games, and every board that it expands is kept with its
// values.
#pragma once

#include "play/jobs/block_job.h"
#include "search/named/names.h"
#include "train/labels/label_file.h"

namespace drop7 {

struct LabelJob : BlockJob {
  PolicySpec policy{std::string(kBest)};  // see as_teacher() for what it leaves unset

  void declare(Fields& fields);
};

// Throws UserError or Interrupted. Only the first rank has a result.
LabelSummary make_labels(LabelJob job, const Cluster& cluster = {});

}  // namespace drop7
