#pragma once

// The value network's own gates. Each is handed the code that it checks.

#include <functional>
#include <memory>

#include "gates/suite.h"
#include "train/learner.h"
#include "train/value_kernels.h"

namespace drop7 {

using SharedNetwork = std::shared_ptr<const Network>;
using Trace = std::function<decltype(trace)>;
using Backpropagate = std::function<decltype(backpropagate)>;
// What a short run on this many threads has learned, as bytes.
using TrainBriefly = std::function<std::string(int threads)>;

Gate network_features_gate(const Trace& run, std::size_t count);

// Integer values lie within the worst case of their rounding from floating-point ones.
Gate network_rounding_gate(const SharedNetwork& network, const Trace& run, std::size_t count);

// A board and its mirror image have the very same outputs.
Gate network_mirror_gate(const SharedNetwork& network, const Trace& run, std::size_t count);

Gate network_gradient_gate(const Backpropagate& run);

// Training gives the same weights on one thread and on several, and on every vector target.
Gate network_training_gate(const TrainBriefly& train);
std::string train_briefly(int threads);

// Every weight is at one of its two limits, so that accumulators wrap and sums are at their
// largest. With `mixed` false they are all at the upper one.
Network extreme_network(const NetworkShape& shape, bool mixed);

GateSuite network_suite();

}  // namespace drop7
