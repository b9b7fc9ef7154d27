
#include "gates/leaf_gates.h"
#include "gates/plain/search.h"
#include "gates/suite.h"
#include "search/fair/leaf.h"

namespace drop7 {
namespace {

Gates fair_reference_gates(const PolicySpec& spec, Thoroughness thoroughness) {
  const LoadedLeaf fair = load_fair_leaf(spec);
  FairWeights weights{};
  set_fair_weights(weights, fair.info.parameters);
  const auto plain = [weights](const Position& position) {
    return plain_fair_leaf(position, weights);
  };
  return {leaf_reference_gate(fair, plain, thoroughness == Thoroughness::kFull ? 10'000 : 500)};
}

Gates published_gates() {
  Gates gates = fair_reference_gates({}, Thoroughness::kFull);
  append(gates, model_gates(load_fair_leaf({}), Thoroughness::kFull));
  return gates;
}

}  // namespace

GateSuite fair_suite() { return {"fair", nullptr, published_gates, fair_reference_gates}; }

}  // namespace drop7
