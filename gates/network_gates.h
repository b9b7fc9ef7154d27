#pragma once

// The networks' own gates. Each is handed the code that it checks.

#include <functional>
#include <memory>

#include "gates/suite.h"
#include "train/learner.h"
#include "train/network/kernels.h"

namespace drop7 {

using SharedNetwork = std::shared_ptr<const Network>;
using Trace = std::function<decltype(trace)>;
using Backpropagate = std::function<decltype(backpropagate)>;
// What a short run on this many threads has learned, as bytes.
using TrainBriefly = std::function<std::string(int threads)>;

Gate network_features_gate(NetworkKind kind, const Trace& run, std::size_t count);

// Every integer output lies within the worst case of its rounding from the floating-point one.
Gate network_rounding_gate(const SharedNetwork& network, const Trace& run,
                           const std::vector<Position>& positions);

// A board and its mirror image have the very same outputs.
Gate network_mirror_gate(const SharedNetwork& network, const Trace& run, std::size_t count);

Gate network_gradient_gate(NetworkKind kind, const Backpropagate& run);

// Training gives the same weights on one thread and on several, and on every vector target.
Gate network_training_gate(const TrainBriefly& train);
std::string train_briefly(int threads);

// Every weight is at one of its two limits, so that accumulators wrap and sums are at their
// largest. With `mixed` false they are all at the upper one.
Network extreme_network(const NetworkShape& shape, bool mixed);

GateSuite value_suite();

}  // namespace drop7
