#pragma once

// The gates put together. A kind of model is one GateSuite, and one line in gates/suite.cpp.

#include "base/files/path.h"
#include "gates/gate.h"
#include "search/policies.h"

namespace drop7 {

enum class Thoroughness {
  kQuick,  // tens of milliseconds, before every screen
  kFull,   // about a second, for `drop7 check`
};

struct GateSuite {
  std::string leaf;  // the leaf family, like ntuple
  // Whether a file is this family's, by its first bytes. The family's loader judges the rest.
  std::function<bool(const fs::path&)> recognises;
  // All that `drop7 check` runs for the family when it is given no file, model_gates() included.
  std::function<Gates()> without_file;
  // The family's own gates on the model of a spec, beyond model_gates(). May be empty.
  std::function<Gates(const PolicySpec&, Thoroughness)> for_model{};
  // Whether a board takes so long that model_gates() would run for hours. May be empty.
  std::function<bool(const PolicySpec&)> is_slow{};
};

// What every leaf must pass, alone and under the reference search.
Gates model_gates(const LoadedLeaf& leaf, Thoroughness thoroughness);

// What `drop7 check` runs: with no file, or on the one named, whose kind is told by its content.
// Throws UserError if the file does not load.
Gates all_gates();
Gates gates_for_file(const fs::path& weights);

// Runs the quick gates on a policy and its model.
// Throws as make_policy does.
std::vector<GateResult> run_quick_gates(const PolicySpec& spec);

GateSuite fair_suite();

}  // namespace drop7
