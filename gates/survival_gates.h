#pragma once

#include "gates/network_gates.h"
#include "gates/policy_gates.h"
#include "gates/suite.h"
#include "nnue/published/network.h"
#include "train/survival/gradient.h"

namespace drop7 {

using SurvivalGates = NetworkGates<SurvivalNetwork>;

// The leaf, which has a faster path of its own, gives exactly what `network` traces.
Gate survival_leaf_gate(const std::shared_ptr<const SurvivalNetwork>& network,
                        const std::shared_ptr<const Leaf>& leaf, std::size_t count);

// Every column and value of `unblended` is the fair search's.
Gate survival_blend_gate(const SharedPolicy& unblended, const SharedPolicy& fair,
                         std::size_t count);

// A convolutional network's outputs are those of the plain definition over `file`.
Gate parity_gate(const PublishedNetworkFile& read, std::size_t count);

bool is_convolutional(const fs::path& weights);

// On an untrained network, since none is built in; and on the model of a spec.
Gates survival_gates();
Gates survival_model_gates(const PolicySpec& spec, Thoroughness thoroughness);

}  // namespace drop7
