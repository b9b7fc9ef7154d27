#include "search/tree/named.h"

#include "search/selective/effort.h"
#include "search/selective/searching_policy.h"
#include "search/tree/tree.h"

namespace drop7 {
namespace {

constexpr std::array<double, 3> kPrices = {14, 0.5, 0.03};  // by effort

// The games of the built-in suite, whose regret chose the settings.
constexpr SeedRange kSeedsThatTunedIt{0x35000000, 2450};

Decision tree_search(const Leaf& leaf, const TreeSettings& settings, const Position& position,
                     ColumnSet allowed) {
  return Tree(leaf, settings).decide(position, allowed);
}

}  // namespace

std::shared_ptr<const Policy> tree_at_effort(LoadedLeaf leaf, const PolicySpec& spec) {
  const Effort effort = effort_of(spec);
  leaf.info.name = with_effort(leaf.info.name, effort);
  leaf.info.seeds_read.push_back(kSeedsThatTunedIt);
  TreeSettings settings{.price = kPrices[effort]};
  // A leaf that has not learned this search's values has no allowance for it in its own.
  if (!leaf.leaf->predicts_errors()) {
    settings.optimism = 0;
    settings.drift = 0.1;
  }
  return std::make_shared<SearchingPolicy<TreeSettings>>(
      tree_search, std::move(leaf), tree_table(), tree_table().applied(spec.parameters, settings));
}

NamedPolicy tree_policy(const LeafFamily& family) {
  return policy_with_efforts(family, "tree", tree_at_effort, tree_table().parameters());
}

}  // namespace drop7
