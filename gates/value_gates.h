// The value network's own gates.
#pragma once

#include "gates/network_gates.h"
#include "gates/suite.h"
#include "train/value/gradient.h"
#include "train/value/line_kernels.h"

namespace drop7 {

using ValueGates = NetworkGates<ValueNetwork>;

// A board and its mirror image have the very same outputs.
Gate network_mirror_gate(const std::shared_ptr<const ValueNetwork>& network,
                         const ValueGates::Trace& run, std::size_t count);

// On every vector target an input's features are those of its plain reference, and a mirror image
// has the same.
Gate input_gate(const std::string& input, const ValueGates::Trace& run, std::size_t count);

// What a short run on this many threads has learned, as bytes.
using TrainBriefly = std::function<std::string(int threads)>;

// Training gives the same weights on one thread and on several, and on every vector target.
Gate network_training_gate(const TrainBriefly& train);
std::string train_briefly(int threads);

// Every weight is at one of its two limits, so that accumulators wrap and sums are at their
// largest. With `mixed` false they are all at the upper one.
ValueNetwork extreme_network(const NetworkShape& shape, bool mixed,
                             const std::vector<std::string>& inputs = {});

// Those that take no model; and those on the model of a spec.
Gates value_gates();
Gates value_model_gates(const PolicySpec& spec, Thoroughness thoroughness);

using BackpropagateLines = std::function<decltype(backpropagate_lines)>;

// The slopes in the lines and in the mixing weights, against finite differences.
Gate line_gradient_gate(const BackpropagateLines& run);

}  // namespace drop7
