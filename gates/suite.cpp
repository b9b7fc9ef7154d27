#include "gates/suite.h"

#include <algorithm>

#include "gates/game_gates.h"
#include "gates/leaf_gates.h"
#include "gates/policy_gates.h"
#include "gates/survival_gates.h"
#include "gates/table_gates.h"
#include "gates/value_gates.h"
#include "search/registry.h"

namespace drop7 {
namespace {

// The first takes any file that no other recognises.
std::vector<GateSuite> suites() {
  std::vector<GateSuite> all;
  all.push_back(fair_suite());
  all.push_back(table_suite());
  all.push_back(value_suite());
  all.push_back(survival_suite());
  return all;
}

Gate search_gate(const LoadedLeaf& leaf, const SearchShape& shape, std::size_t count) {
  return plain_search_gate(make_reference_policy(leaf, shape.depth, shape.strata), leaf.leaf, shape,
                           count);
}

Gate search_thread_gate(const LoadedLeaf& leaf, const SearchShape& shape, std::size_t count) {
  constexpr int kThreads = 3;
  return thread_gate(make_reference_policy(leaf, shape.depth, shape.strata),
                     make_reference_policy(leaf, shape.depth, shape.strata, kThreads), count);
}

Gates slow_model_gates(const LoadedLeaf& leaf) {
  Gates gates = leaf_gates(leaf, 8);
  append(gates, policy_gates(make_reference_policy(leaf, 1, 1), 2));
  return gates;
}

Gates gates_for_spec(const PolicySpec& spec, Thoroughness thoroughness) {
  const PolicyKind kind = policy_kind(spec.policy);
  Gates gates;
  if (!kind.leaf.empty()) {
    PolicySpec model = spec;
    if (!kind.shape) model = {kind.leaf, spec.weights};
    const bool slow = std::ranges::any_of(suites(), [&](const GateSuite& suite) {
      return suite.leaf == kind.leaf && suite.is_slow && suite.is_slow(model);
    });
    gates = slow ? slow_model_gates(load_leaf(model)) : model_gates(load_leaf(model), thoroughness);
    for (const GateSuite& suite : suites()) {
      if (suite.leaf != kind.leaf || !suite.for_model) continue;
      // A blend of 0 has no model to check.
      if (spec.blend == 0 && spec.weights.empty()) continue;
      append(gates, suite.for_model(model, thoroughness));
    }
  }
  // A reference search is covered at a small depth above, whatever its own.
  if (!kind.shape) append(gates, policy_gates(make_policy(spec), 4));
  return gates;
}

}  // namespace

Gates model_gates(const LoadedLeaf& leaf, Thoroughness thoroughness) {
  const bool full = thoroughness == Thoroughness::kFull;
  Gates gates = leaf_gates(leaf, full ? 2000 : 200);
  append(gates, policy_gates(make_reference_policy(leaf, 2), full ? 40 : 12));
  if (leaf.info.tolerance != 0) return gates;  // the rest compare bits
  gates.push_back(search_gate(leaf, {2, 3}, full ? 30 : 4));
  if (full) {
    append(gates, {search_gate(leaf, {1, 50}, 30), search_gate(leaf, {2, 7}, 8),
                   search_gate(leaf, {3, 2}, 4), search_thread_gate(leaf, {3, 7}, 6),
                   search_thread_gate(leaf, {4, 3}, 2)});
  }
  return gates;
}

Gates all_gates() {
  Gates gates = game_gates();
  for (const GateSuite& suite : suites()) append(gates, suite.without_file());
  return gates;
}

Gates gates_for_file(const fs::path& weights) {
  const std::vector<GateSuite> all = suites();
  const auto found = std::find_if(all.begin() + 1, all.end(), [&](const GateSuite& suite) {
    return suite.recognises(weights);
  });
  const std::string& leaf = (found == all.end() ? all.front() : *found).leaf;
  Gates gates = game_gates();
  append(gates, gates_for_spec({leaf + "-d2", weights}, Thoroughness::kFull));
  if (const PolicySpec direct{leaf + "-direct", weights}; policy_kind(leaf + "-d2").has_direct) {
    append(gates, policy_gates(make_policy(direct), 400));
  }
  return gates;
}

std::vector<GateResult> run_quick_gates(const PolicySpec& spec) {
  const Gates gates = gates_for_spec(spec, Thoroughness::kQuick);
  std::vector<GateResult> results(gates.size());
  std::ranges::transform(gates, results.begin(), run_gate);
  return results;
}

}  // namespace drop7
