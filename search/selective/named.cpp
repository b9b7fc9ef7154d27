// The selective search's parameters and policies.

#include "search/selective/search.h"

namespace drop7 {
namespace {

constexpr double kMostSamples = 4900;
constexpr double kWidestMargin = 1000;

// By effort.
constexpr std::array<SelectiveSettings, 3> kSettings = {
    {{.inner_width = 1},
     {.paths = 49, .margin = 3, .narrowing = 0.53},
     {.samples = 147, .paths = 196, .margin = 4, .narrowing = 0.58}}};

const SettingsTable<SelectiveSettings>& selective_table() {
  static const SettingsTable<SelectiveSettings> table = {{
      {{"depth", 1, kMaxDepth, true}, &SelectiveSettings::depth},
      {{"samples", 1, kMostSamples, true}, &SelectiveSettings::samples},
      {{"paths", 1, kMostPaths, true}, &SelectiveSettings::paths},
      {{"margin", 0, kWidestMargin}, &SelectiveSettings::margin},
      {{"narrowing", 0, 1}, &SelectiveSettings::narrowing},
      {{"doubt", 0, 1000}, &SelectiveSettings::doubt},
      {{"inner_first", 1, kMostSamples, true}, &SelectiveSettings::inner_first},
      {{"inner_samples", 1, kMostSamples, true}, &SelectiveSettings::inner_samples},
      {{"race_margin", 0, kWidestMargin}, &SelectiveSettings::race_margin},
      {{"inner_width", 1, kColumns, true}, &SelectiveSettings::inner_width},
      {{"inner_margin", 0, kWidestMargin}, &SelectiveSettings::inner_margin},
      // A decision holds about six bytes for each unit of work.
      {{"max_work", 1, 1e8, true}, &SelectiveSettings::max_work},
      {{"move_ms", 0, 60'000}, &SelectiveSettings::move_ms},
  }};
  return table;
}

std::shared_ptr<const Policy> selective_at_effort(LoadedLeaf leaf, Effort effort,
                                                  const PolicySpec& spec) {
  return make_selective_policy(std::move(leaf),
                               selective_table().applied(spec.parameters, kSettings[effort]));
}

}  // namespace

std::shared_ptr<const Policy> make_selective_policy(LoadedLeaf leaf,
                                                    const SelectiveSettings& settings) {
  return searching_policy(std::move(leaf), selective_table().values_of(settings),
                          [=](const Leaf& own, const Position& position, ColumnSet allowed) {
                            return selective_search(own, settings, position, allowed);
                          });
}

NamedPolicy selective_policy(const LeafFamily& family) {
  return policy_with_efforts(family, "selective", selective_at_effort,
                             selective_table().parameters());
}

NamedPolicy one_ply_policy(const LeafFamily& family) {
  const std::string name = family.name + "-direct";
  const auto make = [=](const PolicySpec& spec) {
    LoadedLeaf leaf = family.load(spec);
    leaf.info.name = name;
    leaf.info.usual_beta = family.usual_beta(1);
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
