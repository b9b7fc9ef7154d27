#include "base/files/embedded.h"
#include "nnue/value/leaf.h"

namespace drop7 {

DROP7_EMBED(best_network)

LoadedLeaf best_leaf() {
  static const LoadedLeaf leaf = leaf_of(std::make_shared<const NetworkFile<ValueNetwork>>(
      parse_network<ValueNetwork>(best_network(), "the network of `best`")));
  return leaf;
}

}  // namespace drop7
