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

// Those that it names, and those of any built-in positions that it holds without their seeds.
std::vector<SeedRange> seeds_behind(const Suite& suite);

// Spends the suite's positions and those seeds. Throws UserError.
void record_tuning_on(const Suite& suite, const fs::path& ledger, const std::string& purpose);

// A line for each reason that this policy's regret on the suite is not evidence of its strength.
std::vector<std::string> suite_read_before(const Suite& suite, const PolicyInfo& policy,
                                           const fs::path& ledger);

}  // namespace drop7
