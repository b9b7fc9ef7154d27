#include "search/selective/named.h"

#include "base/text/text.h"
#include "drop7/error.h"
#include "search/selective/search.h"

namespace drop7 {
namespace {

SelectiveSettings settings_for_effort(const std::string& effort) {
  if (effort == "quick") return {.inner_width = 1};
  if (effort == "normal") return {.paths = 49, .margin = 3, .narrowing = 0.53};
  if (effort == "deep") return {.samples = 147, .paths = 196, .margin = 4, .narrowing = 0.58};
  throw UserError("the effort must be quick, normal or deep, not " + in_quotes(effort) +
                  did_you_mean(effort, {"quick", "normal", "deep"}));
}

std::vector<Parameter> parameters_over(const LeafFamily& family) {
  std::vector<Parameter> parameters = selective_parameters();
  parameters.insert(parameters.end(), family.parameters.begin(), family.parameters.end());
  return parameters;
}

NamedPolicy with_efforts(const std::string& name, const LeafFamily& family, double quick_beta,
                         double beta) {
  const auto make = [=](const PolicySpec& spec) {
    const std::string effort = spec.effort.empty() ? "normal" : spec.effort;
    SelectiveSettings settings = settings_for_effort(effort);
    apply_parameters(spec.parameters, settings);
    LoadedLeaf leaf = family.load(spec);
    leaf.info.name = name + " (" + effort + ")";
    leaf.info.usual_beta = effort == "quick" ? quick_beta : beta;
    return make_selective_policy(std::move(leaf), settings);
  };
  return {name,
          {.weights = family.takes.weights, .effort = true},
          make,
          family.name,
          parameters_over(family)};
}

}  // namespace

NamedPolicy selective_policy(const LeafFamily& family) {
  const double beta =
      family.usual_betas.empty() ? PolicyInfo{}.usual_beta : family.usual_betas.back();
  return with_efforts(family.name + "-selective", family, beta, beta);
}

NamedPolicy best_policy(const LeafFamily& value) { return with_efforts("best", value, 1.3, 1.45); }

NamedPolicy first_best_policy(const LeafFamily& value) {
  return with_efforts("best-1", value, 1.3, 1.45);
}

NamedPolicy one_ply_policy(const LeafFamily& family) {
  const std::string name = family.name + "-direct";
  const auto make = [=](const PolicySpec& spec) {
    LoadedLeaf leaf = family.load(spec);
    leaf.info.name = name;
    if (!family.usual_betas.empty()) leaf.info.usual_beta = family.usual_betas.front();
    SelectiveSettings settings{.depth = 1, .samples = kDiscs};
    apply_parameters(spec.parameters, settings);
    return make_selective_policy(std::move(leaf), settings);
  };
  return {name, {.weights = family.takes.weights}, make, family.name, parameters_over(family)};
}

}  // namespace drop7
