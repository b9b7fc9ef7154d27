#include "search/value_policies.h"

#include "base/text/text.h"
#include "drop7/error.h"
#include "nnue/network_file.h"
#include "nnue/network_leaf.h"
#include "search/selective/search.h"

namespace drop7 {
namespace {

LoadedLeaf load_value_leaf(const PolicySpec& spec) {
  if (spec.value_leaf && spec.weights.empty()) return {spec.value_leaf, {"value"}};
  const std::shared_ptr<const NetworkFile> file = load_network(spec.weights);
  return {std::make_shared<NetworkLeaf>(std::shared_ptr<const Network>(file, &file->network)),
          {.name = "value", .model_sha256 = file->sha256, .seeds_read = file->history.seeds_read}};
}

std::shared_ptr<const Policy> make_value_direct(const PolicySpec& spec) {
  LoadedLeaf leaf = load_value_leaf(spec);
  leaf.info.name = "value-direct";
  SelectiveSettings settings{.depth = 1, .samples = kDiscs};
  apply_parameters(spec.parameters, settings);
  return make_selective_policy(std::move(leaf), settings);
}

SelectiveSettings settings_for_effort(const std::string& effort) {
  if (effort == "quick") return {.inner_width = 1};
  if (effort == "normal") return {.paths = 49, .margin = 3, .narrowing = 0.53};
  if (effort == "deep") return {.samples = 147, .paths = 196, .margin = 4, .narrowing = 0.58};
  throw UserError("the effort must be quick, normal or deep, not " + in_quotes(effort));
}

}  // namespace

LeafFamily value_family() {
  return {.name = "value",
          .takes = {.weights = true, .blend = true},
          .load = load_value_leaf,
          .make_direct = make_value_direct};
}

NamedPolicy selective_policy(const std::string& name, const std::string& leaf) {
  const auto make = [name, leaf](const PolicySpec& spec) {
    const std::string effort = spec.effort.empty() ? "normal" : spec.effort;
    SelectiveSettings settings = settings_for_effort(effort);
    apply_parameters(spec.parameters, settings);
    LoadedLeaf loaded =
        load_leaf({.policy = leaf, .weights = spec.weights, .value_leaf = spec.value_leaf});
    loaded.info.name = name + " (" + effort + ")";
    return make_selective_policy(std::move(loaded), settings);
  };
  return {.name = name, .takes = {.weights = true, .effort = true}, .make = make, .leaf = leaf};
}

}  // namespace drop7
