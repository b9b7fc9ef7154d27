// Regret: the points that a policy's column is worth less than a suite's best one.
#pragma once

#include <span>

#include "analysis/losses.h"
#include "analysis/suite.h"

namespace drop7 {

struct Regrets {
  std::vector<int> columns;  // that the policy chose
  std::vector<Loss> losses;
};

// Throws UserError if the policy fails to move, or Interrupted.
Regrets regrets_of(const Policy& policy, std::span<const SuitePosition> positions, int threads,
                   const std::string& progress_label = {});

// The first's less the second's, position by position.
std::vector<Loss> regret_differences(const Regrets& a, const Regrets& b);

}  // namespace drop7
