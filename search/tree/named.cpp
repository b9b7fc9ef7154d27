#include "search/tree/named.h"

#include "search/selective/effort.h"
#include "search/selective/searching_policy.h"
#include "search/tree/tree.h"

namespace drop7 {
namespace {

constexpr std::array<double, 3> kPrices = {20, 1.5, 0.1};  // by effort

Decision tree_search(const Leaf& leaf, const TreeSettings& settings, const Position& position,
                     ColumnSet allowed) {
  return Tree(leaf, settings).decide(position, allowed);
}

}  // namespace

NamedPolicy tree_policy(const LeafFamily& family) {
  const std::string name = family.name + "-tree";
  const auto make = [=](const PolicySpec& spec) {
    const Effort effort = effort_of(spec);
    LoadedLeaf leaf = family.load(spec);
    leaf.info.name = with_effort(name, effort);
    leaf.info.usual_beta = deepest_beta(family);
    TreeSettings settings{.price = kPrices[effort]};
    // A leaf that has not learned this search's values has no allowance for it in its own.
    if (!leaf.leaf->predicts_errors()) {
      settings.optimism = 0;
      settings.drift = 0.1;
    }
    return std::make_shared<SearchingPolicy<TreeSettings>>(
        tree_search, std::move(leaf), tree_table(),
        tree_table().applied(spec.parameters, settings));
  };
  return {name,
          {.weights = family.takes.weights, .effort = true},
          make,
          family.name,
          parameters_over(family, tree_table().parameters())};
}

}  // namespace drop7
