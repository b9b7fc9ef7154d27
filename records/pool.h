#pragma once

// One contrast over the games of several blocks.

#include <string>
#include <vector>

#include "records/result.h"
#include "stats/summary.h"

namespace drop7 {

struct PooledContrast {
  std::vector<NamedContrast> blocks;  // each named by its seeds
  NamedContrast pooled;
  Scores scores = Scores::kRaw;
  bool fresh = true;  // if every block was
};

// `name` is a contrast of the first run, and may be empty if that has only one. Throws UserError
// unless its arms, the move cap and the deciding scores are the same in every run, no seed is in
// two of them, and none is sequential.
PooledContrast pool(const std::vector<Run>& runs, const std::string& name);

}  // namespace drop7
