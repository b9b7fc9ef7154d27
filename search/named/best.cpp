#include "search/named/best.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "drop7/error.h"
#include "nnue/value/leaf.h"
#include "search/named/names.h"
#include "search/selective/effort.h"
#include "search/selective/named.h"
#include "search/selective/search.h"
#include "search/tree/named.h"
#include "search/tree/settings.h"

namespace drop7 {
namespace {

using Settings = std::map<std::string, double>;

constexpr double kBeta = 1.45;
constexpr std::array<double, 3> kFirstBetas = {1.3, 1.45, 1.45};  // by effort

std::vector<Parameter> without(std::vector<Parameter> all, const std::vector<Parameter>& shared) {
  std::erase_if(all, [&](const Parameter& parameter) {
    return std::ranges::find(shared, parameter.name, &Parameter::name) != shared.end();
  });
  return all;
}

std::vector<Parameter> only_selective() {
  return without(selective_table().parameters(), tree_table().parameters());
}
std::vector<Parameter> only_tree() {
  return without(tree_table().parameters(), selective_table().parameters());
}

std::optional<std::string> first_set(const std::vector<Parameter>& among, const Settings& given) {
  for (const auto& setting : given) {
    const std::string name = to_lower(trim(setting.first));
    if (std::ranges::find(among, name, &Parameter::name) != among.end()) return name;
  }
  return std::nullopt;
}

LoadedLeaf named(LoadedLeaf leaf, const std::string& name, double beta) {
  leaf.info.name = name;
  leaf.info.usual_beta = beta;
  return leaf;
}

std::shared_ptr<const Policy> make_best(PolicySpec spec) {
  const Effort effort = effort_of(spec);
  const auto selective = first_set(only_selective(), spec.parameters);
  const bool has_own_network = !selective && spec.weights.empty() && !spec.value_leaf;
  LoadedLeaf leaf = has_own_network ? best_leaf() : value_family().load(spec);
  if (!selective && leaf.leaf->predicts_errors()) {
    // The selective search allows more work, and `best` has always taken its range.
    for (const Parameter& parameter : tree_table().parameters()) {
      if (const auto set = spec.parameters.find(parameter.name); set != spec.parameters.end())
        set->second = std::min(set->second, parameter.most);
    }
    return tree_at_effort(named(std::move(leaf), "best", kBeta), spec);
  }
  if (const auto tree = first_set(only_tree(), spec.parameters)) {
    throw UserError(fmt::format(
        "{} is for the tree search, but with {} best plays the selective one: name value-tree",
        in_quotes(*tree), selective ? in_quotes(*selective) : "a network that predicts no errors"));
  }
  return selective_at_effort(named(std::move(leaf), "best", kFirstBetas[effort]), spec);
}

std::shared_ptr<const Policy> make_first_best(const PolicySpec& spec) {
  const double beta = kFirstBetas[effort_of(spec)];
  return selective_at_effort(named(value_family().load(spec), "best-1", beta), spec);
}

}  // namespace

NamedPolicy best_policy() {
  std::vector<Parameter> parameters = selective_table().parameters();
  std::ranges::copy(only_tree(), std::back_inserter(parameters));
  return {"best", {.weights = true, .effort = true}, make_best, "value", parameters};
}

NamedPolicy first_best_policy() {
  return {"best-1",
          {.weights = true, .effort = true},
          make_first_best,
          "value",
          selective_table().parameters()};
}

PolicySpec with_search_of(const Settings& parameters, PolicySpec spec) {
  // Every effort has this depth, so setting it only chooses the search.
  if (usual_spelling(spec.policy) == "best" && first_set(only_selective(), parameters) &&
      !first_set(only_selective(), spec.parameters))
    spec.parameters["depth"] = SelectiveSettings().depth;
  return spec;
}

}  // namespace drop7
