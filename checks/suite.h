// The checks put together. A kind of model is one row of kSuites in checks/suite.cpp.
#pragma once

#include "base/files/path.h"
#include "checks/check.h"
#include "search/policies.h"

namespace drop7 {

enum class Thoroughness {
  kQuick,  // tens of milliseconds, before every screen
  kFull,   // about a second, for `drop7 check`
};

// What every leaf must pass, alone and under the reference search.
Checks model_checks(const LoadedLeaf& leaf, Thoroughness thoroughness);

// What `drop7 check` runs: with no file, or on the one named, whose kind is told by its content.
// Throws UserError if the file does not load.
Checks all_checks();
Checks checks_for_file(const fs::path& weights);

// Runs the quick checks on a policy and its model. Throws as make_policy does.
std::vector<CheckResult> run_quick_checks(const PolicySpec& spec);

}  // namespace drop7
