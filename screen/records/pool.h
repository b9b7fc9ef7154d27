// One contrast over the games of several blocks.
#pragma once

#include "screen/records/result.h"

namespace drop7 {

struct PooledContrast {
  NamedContrast pooled;
  std::vector<NamedContrast> blocks{};  // each named by its seeds
  bool fresh = true;                    // if every block was
  std::size_t family = 1;               // the most contrasts that any of the runs read
  std::vector<Attempt> left_out{};
  std::vector<std::string> unidentified{};  // arms; see Run::is_identified
  std::string obstacle{};                   // why the candidate is not adopted; empty if it is
};

// `name` is a contrast of the first run, and may be empty if that has only one. Throws UserError
// unless its players, the move cap and the deciding scores are the same in every run, no seed is in
// two of them, and none is sequential. `known` are attempts at the first run's contrasts, beyond
// those that the runs record.
PooledContrast pool(const std::vector<Run>& runs, const std::string& name,
                    const std::vector<Attempt>& known = {});

}  // namespace drop7
