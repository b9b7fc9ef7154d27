#pragma once

// Whether regret on a suite is evidence. That goes with its positions, however they are saved,
// ordered or labelled.

#include "analysis/suite.h"

namespace drop7 {

// Those that it names, and those of any built-in positions that it holds without their seeds.
std::vector<SeedRange> seeds_behind(const Suite& suite);

// Spends the suite's positions and those seeds. Throws UserError.
void record_tuning_on(const Suite& suite, const fs::path& ledger, const std::string& purpose);

// A line for each reason that this policy's regret on the suite is not evidence of its strength.
std::vector<std::string> suite_read_before(const Suite& suite, const PolicyInfo& policy,
                                           const fs::path& ledger);

}  // namespace drop7
