#include "search/tree/named.h"

#include "search/tree/leaf_error.h"
#include "search/tree/tree.h"

namespace drop7 {
namespace {

constexpr const char* kLeafError = "leaf_error";

// The games of the built-in suite, whose regret chose the settings.
constexpr SeedRange kSeedsThatTunedIt{0x35000000, 2450};

std::shared_ptr<const Policy> tree_at_effort(LoadedLeaf leaf, Effort effort,
                                             const PolicySpec& spec) {
  leaf.info.seeds_read.push_back(kSeedsThatTunedIt);
  TreeSettings settings = usual_settings(effort);
  if (!leaf.leaf->predicts_errors()) {
    const auto set = spec.parameters.find(kLeafError);
    const double error = set != spec.parameters.end() ? set->second : measured_error(*leaf.leaf);
    leaf.info.parameters[kLeafError] = error;
    leaf.leaf = with_flat_error(std::move(leaf.leaf), error);
    settings = usual_settings(effort, error);
  }
  settings = tree_table().applied(spec.parameters, settings);
  return searching_policy(std::move(leaf), tree_table().values_of(settings),
                          [=](const Leaf& own, const Position& position, ColumnSet allowed) {
                            return Tree(own, settings).decide(position, allowed);
                          });
}

}  // namespace

NamedPolicy tree_policy(const LeafFamily& family) {
  std::vector<Parameter> parameters = tree_table().parameters();
  parameters.push_back({kLeafError, 1, 1e12, false, "weights that predict no errors of their own"});
  return policy_with_efforts(family, "tree", tree_at_effort, std::move(parameters));
}

}  // namespace drop7
