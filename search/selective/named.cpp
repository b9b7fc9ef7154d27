
#include "search/effort.h"
#include "search/selective/search.h"

namespace drop7 {
namespace {

// By effort.
constexpr std::array<SelectiveSettings, 3> kSettings = {
    {{.inner_width = 1},
     {.paths = 49, .margin = 3, .narrowing = 0.53},
     {.samples = 147, .paths = 196, .margin = 4, .narrowing = 0.58}}};

std::shared_ptr<const Policy> selective_at_effort(LoadedLeaf leaf, const PolicySpec& spec) {
  const Effort effort = effort_of(spec);
  leaf.info.name = with_effort(leaf.info.name, effort);
  return make_selective_policy(std::move(leaf),
                               selective_table().applied(spec.parameters, kSettings[effort]));
}

}  // namespace

NamedPolicy selective_policy(const LeafFamily& family) {
  return policy_with_efforts(family, "selective", selective_at_effort,
                             selective_table().parameters());
}

NamedPolicy one_ply_policy(const LeafFamily& family) {
  const std::string name = family.name + "-direct";
  const auto make = [=](const PolicySpec& spec) {
    LoadedLeaf leaf = family.load(spec);
    leaf.info.name = name;
    if (!family.usual_betas.empty()) leaf.info.usual_beta = family.usual_betas.front();
    return make_selective_policy(
        std::move(leaf),
        selective_table().applied(spec.parameters, {.depth = 1, .samples = kDiscs}));
  };
  NamedPolicy policy{name, {.weights = family.takes.weights}, make, family.name, family.parameters};
  for (const Parameter& parameter : selective_table().parameters()) {
    if (parameter.name == "samples") {
      policy.parameters.push_back(parameter);
    } else {
      policy.fixed.push_back(parameter.name);  // of the later plies
    }
  }
  return policy;
}

}  // namespace drop7
