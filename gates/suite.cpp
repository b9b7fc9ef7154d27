#include "gates/suite.h"

#include <algorithm>

#include "gates/game_gates.h"
#include "gates/leaf_gates.h"
#include "gates/network_gates.h"
#include "gates/plain/search.h"
#include "gates/table_gates.h"
#include "ntuple/model.h"
#include "search/fair/leaf.h"
#include "search/registry.h"

namespace drop7 {
namespace {

Gates fair_model_gates(const PolicySpec& spec, Thoroughness thoroughness) {
  const LoadedLeaf fair = load_fair_leaf(spec);
  FairWeights weights{};
  set_fair_weights(weights, fair.info.parameters);
  const auto plain = [=](const Position& position) { return plain_fair_leaf(position, weights); };
  return {leaf_reference_gate(fair, plain, thoroughness == Thoroughness::kFull ? 10'000 : 500)};
}

// The family's own gates on the model of a spec, beyond model_gates().
Gates family_gates(const std::string& leaf, const PolicySpec& spec, Thoroughness thoroughness) {
  if (leaf == "fair") return fair_model_gates(spec, thoroughness);
  if (leaf == "ntuple") return table_model_gates(spec, thoroughness);
  if (leaf == "value") return value_model_gates(spec, thoroughness);
  return leaf == "survival" ? survival_model_gates(spec, thoroughness) : Gates();
}

// By the file's first bytes. The family's loader judges the rest.
std::string family_of(const fs::path& file) {
  if (is_table_file(file)) return "ntuple";
  if (is_network_file(file, NetworkKind::kSurvival) || is_published_network(file))
    return "survival";
  return is_network_file(file, NetworkKind::kValue) ? "value" : "fair";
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

// For a leaf that takes so long over a board that model_gates() would run for hours.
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
    const bool slow = kind.leaf == "survival" && is_convolutional(spec.weights);
    gates = slow ? slow_model_gates(load_leaf(model)) : model_gates(load_leaf(model), thoroughness);
    if (spec.blend != 0 || !spec.weights.empty())
      append(gates, family_gates(kind.leaf, model, thoroughness));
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
  append(gates, gates_for_spec({"fair-d2"}, Thoroughness::kFull));
  append(gates, table_gates());
  append(gates, gates_for_spec({"value-d2"}, Thoroughness::kFull));
  append(gates, value_gates());
  append(gates, survival_gates());
  return gates;
}

Gates gates_for_file(const fs::path& weights) {
  const std::string leaf = family_of(weights);
  Gates gates = game_gates();
  append(gates, gates_for_spec({leaf + "-d2", weights}, Thoroughness::kFull));
  if (leaf == "ntuple" || leaf == "value")
    append(gates, policy_gates(make_policy({leaf + "-direct", weights}), 400));
  return gates;
}

std::vector<GateResult> run_quick_gates(const PolicySpec& spec) {
  const Gates gates = gates_for_spec(spec, Thoroughness::kQuick);
  std::vector<GateResult> results(gates.size());
  std::ranges::transform(gates, results.begin(), run_gate);
  return results;
}

}  // namespace drop7
