// The gates of either kind of network. Each is handed the code that it checks.
#pragma once

#include "gates/gate.h"
#include "nnue/activations.h"
#include "train/network/weights.h"

namespace drop7 {

using Backpropagate =
    std::function<void(const NetworkWeights&, const Activations&, const Outputs& slopes,
                       float* head_gradient, float* accumulator_slopes)>;

constexpr NetworkShape kSmallShape{kWidthStep, kPairStep};

template <class Net, class Trace>
typename Net::Pass traced(const Trace& trace, const Net& network, const Position& position) {
  typename Net::Pass pass;
  trace(network, position, pass);
  return pass;
}

// Defined for ValueNetwork and SurvivalNetwork.
template <class Net>
struct NetworkGates {
  using Trace = std::function<void(const Net&, const Position&, typename Net::Pass&)>;

  static Gate features(const Trace& run, std::size_t count);

  // Every integer output lies within the worst case of its rounding from the floating-point one.
  static Gate rounding(const std::shared_ptr<const Net>& network, const Trace& run,
                       std::size_t count, Sampler sample = sample_positions);

  // `make` gives an untrained network.
  static Gate gradient(Net (*make)(const NetworkShape&, std::uint32_t seed), const Trace& trace,
                       const Backpropagate& run);
};

}  // namespace drop7
