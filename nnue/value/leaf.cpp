#include "nnue/value/leaf.h"

#include "nnue/value/network.h"

namespace drop7 {
namespace {

LoadedLeaf load_value_leaf(const PolicySpec& spec) {
  if (spec.value_leaf && spec.weights.empty()) return {spec.value_leaf, {"value"}};
  return leaf_of(load_network(spec.weights));
}

}  // namespace

LoadedLeaf leaf_of(const std::shared_ptr<const NetworkFile<ValueNetwork>>& file) {
  return {std::make_shared<ValueLeaf>(std::shared_ptr<const ValueNetwork>(file, &file->network)),
          {.name = "value", .model_sha256 = file->sha256, .seeds_read = file->history.seeds_read}};
}

LeafFamily value_family() {
  return {.name = "value",
          .takes = {.weights = true, .blend = true},
          .load = load_value_leaf,
          .points_to_come = true,
          .usual_betas = {1, 1.25}};
}

}  // namespace drop7
