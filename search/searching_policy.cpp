#include "search/searching_policy.h"

#include <algorithm>

#include "base/text/text.h"
#include "drop7/error.h"

namespace drop7 {

std::shared_ptr<const Policy> searching_policy(
    LoadedLeaf leaf, const std::map<std::string, double>& settings,
    const std::function<Decision(const Leaf&, const Position&, ColumnSet)>& search) {
  if (!leaf.leaf->estimates_points_to_come() || leaf.leaf->reads_next_disc())
    throw UserError(
        leaf.info.name +
        " needs a leaf that estimates the points to come without reading the next disc");
  leaf.info.parameters.insert(settings.begin(), settings.end());
  if (settings.at("move_ms") != 0) {
    leaf.info.repeatable = false;
    leaf.info.tolerance = 0;  // no precision holds against the clock
  }
  return policy_of(leaf.info, [search, own = leaf.leaf](const Position& at, ColumnSet allowed) {
    return search(*own, at, allowed);
  });
}

NamedPolicy policy_with_efforts(const LeafFamily& family, const std::string& search,
                                MakeAtEffort make_at_effort, std::vector<Parameter> of_search) {
  const std::string name = family.name + "-" + search;
  const auto make = [=](const PolicySpec& spec) {
    const std::vector<std::string> efforts = {"quick", "normal", "deep"};
    const auto effort = std::ranges::find(efforts, spec.effort.empty() ? "normal" : spec.effort);
    if (effort == efforts.end()) {
      throw UserError("the effort must be quick, normal or deep, not " + in_quotes(spec.effort) +
                      did_you_mean(spec.effort, efforts));
    }
    LoadedLeaf leaf = family.load(spec);
    leaf.info.name = name + " (" + *effort + ")";
    leaf.info.usual_beta = family.usual_beta(SIZE_MAX);
    return make_at_effort(std::move(leaf), static_cast<Effort>(effort - efforts.begin()), spec);
  };
  of_search.insert(of_search.end(), family.parameters.begin(), family.parameters.end());
  return {name, {.weights = family.takes.weights, .effort = true}, make, family.name, of_search};
}

}  // namespace drop7
