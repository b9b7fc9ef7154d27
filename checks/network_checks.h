// The checks of either kind of network. Each is handed the code that it checks.
#pragma once

#include "checks/check.h"
#include "checks/policy_checks.h"
#include "checks/suite.h"
#include "nnue/network.h"
#include "nnue/published/network.h"
#include "train/network/weights.h"
#include "train/survival/gradient.h"
#include "train/value/gradient.h"
#include "train/value/line_kernels.h"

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
struct NetworkChecks {
  using Trace = std::function<void(const Net&, const Position&, typename Net::Pass&)>;

  static Check features(const Trace& run, std::size_t count);

  // Every integer output lies within the worst case of its rounding from the floating-point one.
  static Check rounding(const std::shared_ptr<const Net>& network, const Trace& run,
                        std::size_t count, Sampler sample = sample_positions);

  // `make` gives an untrained network.
  static Check gradient(Net (*make)(const NetworkShape&, std::uint32_t seed), const Trace& trace,
                        const Backpropagate& run);
};

// The value network's own checks.

using ValueChecks = NetworkChecks<ValueNetwork>;

// A board and its mirror image have the very same outputs.
Check network_mirror_check(const std::shared_ptr<const ValueNetwork>& network,
                           const ValueChecks::Trace& run, std::size_t count);

// On every vector target an input's features are those of its plain reference, and a mirror image
// has the same.
Check input_check(const std::string& input, const ValueChecks::Trace& run, std::size_t count);

// What a short run on this many threads has learned, as bytes.
using TrainBriefly = std::function<std::string(int threads)>;

// Training gives the same weights on one thread and on several, and on every vector target.
Check network_training_check(const TrainBriefly& train);
std::string train_briefly(int threads);

// Every weight is at one of its two limits, so that accumulators wrap and sums are at their
// largest. With `mixed` false they are all at the upper one.
ValueNetwork extreme_network(const NetworkShape& shape, bool mixed,
                             const std::vector<std::string>& inputs = {});

// Those that take no model; and those on the model of a spec.
Checks value_checks();
Checks value_model_checks(const PolicySpec& spec, Thoroughness thoroughness);

using BackpropagateLines = std::function<decltype(backpropagate_lines)>;

// The slopes in the lines and in the mixing weights, against finite differences.
Check line_gradient_check(const BackpropagateLines& run);

// The survival network's own checks.

using SurvivalChecks = NetworkChecks<SurvivalNetwork>;

// The leaf, which has a faster path of its own, gives exactly what `network` traces.
Check survival_leaf_check(const std::shared_ptr<const SurvivalNetwork>& network,
                          const std::shared_ptr<const Leaf>& leaf, std::size_t count);

// Every column and value of `unblended` is the fair search's.
Check survival_blend_check(const SharedPolicy& unblended, const SharedPolicy& fair,
                           std::size_t count);

// A convolutional network's outputs are those of the plain definition over `file`.
Check parity_check(const PublishedNetworkFile& read, std::size_t count);

bool is_convolutional(const fs::path& weights);

// On an untrained network, since none is built in; and on the model of a spec.
Checks survival_checks();
Checks survival_model_checks(const PolicySpec& spec, Thoroughness thoroughness);

}  // namespace drop7
