#include "checks/suite.h"

#include <algorithm>

#include "checks/leaf_checks.h"
#include "checks/network_checks.h"
#include "checks/plain/search.h"
#include "checks/policy_checks.h"
#include "checks/table_checks.h"
#include "ntuple/model.h"
#include "search/fair/leaf.h"
#include "search/registry.h"

namespace drop7 {
namespace {

Checks fair_model_checks(const PolicySpec& spec, Thoroughness thoroughness) {
  const LoadedLeaf fair = load_fair_leaf(spec);
  FairWeights weights{};
  set_fair_weights(weights, fair.info.parameters);
  const auto plain = [=](const Position& position) { return plain_fair_leaf(position, weights); };
  return {leaf_reference_check(fair, plain, thoroughness == Thoroughness::kFull ? 10'000 : 500)};
}

// The family's own checks on the model of a spec, beyond model_checks().
Checks family_checks(const std::string& leaf, const PolicySpec& spec, Thoroughness thoroughness) {
  if (leaf == "fair") return fair_model_checks(spec, thoroughness);
  if (leaf == "ntuple") return table_model_checks(spec, thoroughness);
  if (leaf == "value") return value_model_checks(spec, thoroughness);
  return leaf == "survival" ? survival_model_checks(spec, thoroughness) : Checks();
}

// By the file's first bytes. The family's loader judges the rest.
std::string family_of(const fs::path& file) {
  if (is_table_file(file)) return "ntuple";
  if (is_network_file(file, NetworkKind::kSurvival) || is_published_network(file))
    return "survival";
  return is_network_file(file, NetworkKind::kValue) ? "value" : "fair";
}

Check search_check(const LoadedLeaf& leaf, const SearchShape& shape, std::size_t count) {
  return plain_search_check(make_reference_policy(leaf, shape.depth, shape.strata), leaf.leaf,
                            shape, count);
}

Check search_thread_check(const LoadedLeaf& leaf, const SearchShape& shape, std::size_t count) {
  constexpr int kThreads = 3;
  return thread_check(make_reference_policy(leaf, shape.depth, shape.strata),
                      make_reference_policy(leaf, shape.depth, shape.strata, kThreads), count);
}

// For a leaf that takes so long over a board that model_checks() would run for hours.
Checks slow_model_checks(const LoadedLeaf& leaf) {
  Checks checks = leaf_checks(leaf, 8);
  append(checks, policy_checks(make_reference_policy(leaf, 1, 1), 2));
  return checks;
}

Checks checks_for_spec(const PolicySpec& spec, Thoroughness thoroughness) {
  const PolicyKind kind = policy_kind(spec.policy);
  Checks checks;
  if (!kind.leaf.empty()) {
    PolicySpec model = spec;
    if (!kind.shape) model = {kind.leaf, spec.weights};
    const bool slow = kind.leaf == "survival" && is_convolutional(spec.weights);
    checks =
        slow ? slow_model_checks(load_leaf(model)) : model_checks(load_leaf(model), thoroughness);
    if (spec.blend != 0 || !spec.weights.empty())
      append(checks, family_checks(kind.leaf, model, thoroughness));
  }
  // A reference search is covered at a small depth above, whatever its own.
  if (!kind.shape) append(checks, policy_checks(make_policy(spec), 4));
  return checks;
}

}  // namespace

Checks model_checks(const LoadedLeaf& leaf, Thoroughness thoroughness) {
  const bool full = thoroughness == Thoroughness::kFull;
  Checks checks = leaf_checks(leaf, full ? 2000 : 200);
  append(checks, policy_checks(make_reference_policy(leaf, 2), full ? 40 : 12));
  if (leaf.info.tolerance != 0) return checks;  // the rest compare bits
  checks.push_back(search_check(leaf, {2, 3}, full ? 30 : 4));
  if (full) {
    append(checks, {search_check(leaf, {1, 50}, 30), search_check(leaf, {2, 7}, 8),
                    search_check(leaf, {3, 2}, 4), search_thread_check(leaf, {3, 7}, 6),
                    search_thread_check(leaf, {4, 3}, 2)});
  }
  return checks;
}

Checks all_checks() {
  Checks checks = game_checks();
  append(checks, checks_for_spec({"fair-d2"}, Thoroughness::kFull));
  append(checks, table_checks());
  append(checks, checks_for_spec({"value-d2"}, Thoroughness::kFull));
  append(checks, value_checks());
  append(checks, survival_checks());
  return checks;
}

Checks checks_for_file(const fs::path& weights) {
  const std::string leaf = family_of(weights);
  Checks checks = game_checks();
  append(checks, checks_for_spec({leaf + "-d2", weights}, Thoroughness::kFull));
  if (leaf == "ntuple" || leaf == "value")
    append(checks, policy_checks(make_policy({leaf + "-direct", weights}), 400));
  return checks;
}

std::vector<CheckResult> run_quick_checks(const PolicySpec& spec) {
  const Checks checks = checks_for_spec(spec, Thoroughness::kQuick);
  std::vector<CheckResult> results(checks.size());
  std::ranges::transform(checks, results.begin(), run_check);
  return results;
}

}  // namespace drop7
