#include "search/selective/named.h"

#include "search/selective/effort.h"
#include "search/selective/search.h"

namespace drop7 {
namespace {

// By effort.
constexpr std::array<SelectiveSettings, 3> kSettings = {
    {{.inner_width = 1},
     {.paths = 49, .margin = 3, .narrowing = 0.53},
     {.samples = 147, .paths = 196, .margin = 4, .narrowing = 0.58}}};

NamedPolicy with_efforts(const std::string& name, const LeafFamily& family, double quick_beta,
                         double beta) {
  const auto make = [=](const PolicySpec& spec) {
    const Effort effort = effort_of(spec);
    LoadedLeaf leaf = family.load(spec);
    leaf.info.name = with_effort(name, effort);
    leaf.info.usual_beta = effort == kQuick ? quick_beta : beta;
    return make_selective_policy(std::move(leaf),
                                 selective_table().applied(spec.parameters, kSettings[effort]));
  };
  return {name,
          {.weights = family.takes.weights, .effort = true},
          make,
          family.name,
          parameters_over(family, selective_table().parameters())};
}

}  // namespace

NamedPolicy selective_policy(const LeafFamily& family) {
  const double beta = deepest_beta(family);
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
    return make_selective_policy(
        std::move(leaf),
        selective_table().applied(spec.parameters, {.depth = 1, .samples = kDiscs}));
  };
  return {name,
          {.weights = family.takes.weights},
          make,
          family.name,
          parameters_over(family, selective_table().parameters())};
}

}  // namespace drop7
