#include "checks/network_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "checks/plain/network.h"

namespace drop7 {
namespace {

std::string check_name(NetworkKind kind, const char* name) {
  return std::string(kind == NetworkKind::kValue ? "value: " : "survival: ") + name;
}

// A hidden unit is rounded at most twice, and each of an output's products once.
double rounding_bound(const Network& network, int output) {
  const HeadLayout& layout = network.layout();
  const double pair_error = 1.0 * layout.sides * layout.sides / kActivationScale;
  double bound = 0.5 * layout.output_inputs / kOutputScale + 1e-5;
  for (int pair = 1; pair <= layout.shape.pairs; ++pair) {
    const int weight = network.output_weights[(output + 1) * layout.output_inputs - pair];
    bound += pair_error * std::abs(weight) / kOutputWeightScale;
  }
  return bound;
}

// Returns false, having checked nothing, for a position that is no fair test.
template <class Net>
bool check_gradient(const WeightsOf<Net>& weights, const Position& position,
                    const typename NetworkChecks<Net>::Trace& trace, const Backpropagate& run) {
  const NetworkShape& shape = weights.layout().shape;
  const typename Net::Pass activations = traced(trace, weights.network(), position);
  // Rounding can put a hidden unit on the other side of its corner.
  for (const auto& half : std::span(activations.hidden).first(weights.layout().sides)) {
    if (std::any_of(half.begin(), half.begin() + shape.pairs,
                    [](int h) { return std::abs(h) < 3; })) {
      return false;
    }
  }
  const Outputs slopes = {1,   -0.5, 0.25, 0.75, -1,   0.5,  -0.25, 0.125,
                          0.5, -1,   0.25, 1,    -0.5, 0.75, 1};
  std::vector<float> head(weights.layout().size());
  std::vector<float> pulls(weights.layout().sides * shape.width);
  run(weights, activations, slopes, head.data(), pulls.data());

  PlainPass pass = plain_pass(weights.network(), position);
  const auto loss = [&] {
    const auto outputs = plain_outputs(weights.network(), pass);
    return std::inner_product(outputs.begin(), outputs.end(), slopes.begin(), 0.0);
  };
  for (std::size_t i = 0; i < head.size(); ++i) {
    require_at(matches_differences(head[i], pass.head[i], loss), "a head weight's slope is wrong",
               position);
  }
  for (int i = 0; i < std::ssize(pulls); ++i) {
    double& number = pass.accumulators[i / shape.width][i % shape.width];
    require_at(matches_differences(pulls[i], number, loss), "an accumulator's slope is wrong",
               position);
  }
  return true;
}

}  // namespace

template <class Net>
Check NetworkChecks<Net>::features(const Trace& run, std::size_t count) {
  const auto verify = [run,
                       network = std::make_shared<const Net>(kSmallShape)](const Position& at) {
    const typename Net::Pass pass = traced(run, *network, at);
    std::vector<Feature> found(pass.slots.begin(), pass.slots.end());
    std::erase(found, 0);
    std::ranges::sort(found);
    require_that(found == plain_features(*network, at), "the features differ");
  };
  return position_check(check_name(Net::kKind, "features against a plain reference"), count,
                        verify);
}

template <class Net>
Check NetworkChecks<Net>::rounding(const std::shared_ptr<const Net>& network, const Trace& run,
                                   std::size_t count, Sampler sample) {
  const auto verify = [=](const Position& position) {
    const Outputs outputs = traced(run, *network, position).outputs;
    const auto plain = plain_outputs(*network, plain_pass(*network, position));
    for (int k = 0; k < network->layout().outputs; ++k) {
      require_that(std::abs(outputs[k] - plain[k]) <= rounding_bound(*network, k),
                   "the values differ by more than rounding");
    }
  };
  return position_check(check_name(Net::kKind, "integer against floating-point values"), count,
                        verify, sample);
}

template <class Net>
Check NetworkChecks<Net>::gradient(Net (*make)(const NetworkShape&, std::uint32_t),
                                   const Trace& trace, const Backpropagate& run) {
  return {check_name(Net::kKind, "gradient against finite differences"), [=] {
            const WeightsOf<Net> weights(make(kSmallShape, 1));
            int checked = 0;
            for (const Position& position : sample_positions(40)) {
              if (checked < 8 && check_gradient(weights, position, trace, run)) ++checked;
            }
            require_that(checked != 0, "no position was clear of the corners");
            return fmt::format("every head weight and accumulator on {} positions", checked);
          }};
}

template struct NetworkChecks<ValueNetwork>;
template struct NetworkChecks<SurvivalNetwork>;

}  // namespace drop7
