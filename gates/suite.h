// The gates put together. A kind of model is one row of kSuites in gates/suite.cpp.
#pragma once

#include "base/files/path.h"
#include "gates/gate.h"
#include "search/policies.h"

namespace drop7 {

enum class Thoroughness {
  kQuick,  // tens of milliseconds, before every screen
  kFull,   // about a second, for `drop7 check`
};

// What every leaf must pass, alone and under the reference search.
Gates model_gates(const LoadedLeaf& leaf, Thoroughness thoroughness);

// What `drop7 check` runs: with no file, or on the one named, whose kind is told by its content.
// Throws UserError if the file does not load.
Gates all_gates();
Gates gates_for_file(const fs::path& weights);

// Runs the quick gates on a policy and its model. Throws as make_policy does.
std::vector<GateResult> run_quick_gates(const PolicySpec& spec);

}  // namespace drop7
