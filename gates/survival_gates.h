#pragma once

#include "gates/network_gates.h"
#include "gates/policy_gates.h"
#include "gates/suite.h"
#include "nnue/published/network.h"
#include "train/survival/gradient.h"

namespace drop7 {

using SurvivalGates = NetworkGates<SurvivalNetwork>;

// Positions from games of fair-d1s5, on seeds that are kept for tests.
std::vector<Position> played_positions(std::size_t count);

// The floating-point reference gives the same bits when it is asked again, in another order.
using PlainOutputs = std::function<std::vector<double>(const Position&)>;
Gate survival_reference_gate(const PlainOutputs& reference, std::size_t count);

// The leaf, which has a faster path of its own, gives exactly what `network` traces.
Gate survival_leaf_gate(const std::shared_ptr<const SurvivalNetwork>& network,
                        const std::shared_ptr<const Leaf>& leaf, std::size_t count);

// Every column and value of `unblended` is the fair search's.
Gate survival_blend_gate(const SharedPolicy& unblended, const SharedPolicy& fair,
                         std::size_t count);

Gate parity_gate(const PublishedNetworkFile& read, std::size_t count);

GateSuite survival_suite();

}  // namespace drop7
