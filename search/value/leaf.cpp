#include "search/value/leaf.h"

namespace drop7 {
namespace {

LoadedLeaf load_value_leaf(const PolicySpec& spec) {
  if (spec.value_leaf && spec.weights.empty()) return {spec.value_leaf, {"value"}};
  const auto file = load_network(spec.weights);
  return {std::make_shared<ValueLeaf>(std::shared_ptr<const ValueNetwork>(file, &file->network)),
          {.name = "value", .model_sha256 = file->sha256, .seeds_read = file->history.seeds_read}};
}

}  // namespace

LeafFamily value_family() {
  return {.name = "value",
          .takes = {.weights = true, .blend = true},
          .load = load_value_leaf,
          .points_to_come = true,
          .usual_betas = {0.72, 0.8, 0.9, 0.96}};
}

}  // namespace drop7
