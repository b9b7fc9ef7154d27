#include "gates/plain_network.h"

#include <algorithm>

#include "train/value_weights.h"

namespace drop7 {
namespace {

double clipped(double activation) {
  return std::clamp(activation, 0.0, static_cast<double>(kMostActivation) / kActivationScale);
}

std::vector<double> plain_head(const Network& network) {
  const HeadLayout layout{network.shape()};
  std::vector<double> head(layout.size());
  for (int pair = 0; pair < layout.shape.pairs; ++pair) {
    for (int i = 0; i < layout.shape.width; ++i) {
      const int at = network.hidden_index(pair, i);
      head[layout.sum_weights(pair) + i] = 1.0 * network.sum_weights[at] / kHiddenScale;
      head[layout.difference_weights(pair) + i] =
          1.0 * network.difference_weights[at] / kHiddenScale;
    }
    head[layout.hidden_bias(pair)] = 1.0 * network.hidden_bias[pair] / kActivationScale;
  }
  std::ranges::transform(network.output_weights, head.begin() + layout.output_weights(0),
                         [](double weight) { return weight / kOutputWeightScale; });
  std::ranges::transform(network.output_bias, head.begin() + layout.output_bias(0),
                         [](double bias) { return bias / kOutputScale; });
  return head;
}

}  // namespace

PlainPass plain_pass(const Network& network, const Position& position) {
  PlainPass pass{{}, plain_head(network)};
  for (int side = 0; side < 2; ++side) {
    std::vector<double>& sums = pass.accumulators[side];
    sums.resize(network.shape().width);
    for (const Feature feature : plain_features(side == 0 ? position : mirrored(position))) {
      const auto row = network.row(feature);
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += 1.0 * row[i] / kActivationScale;
    }
  }
  return pass;
}

std::array<double, kOutputs> plain_outputs(const NetworkShape& shape, const PlainPass& pass) {
  const HeadLayout layout{shape};
  std::vector<double> sums(shape.output_inputs());
  std::vector<double> differences(shape.width);
  for (int i = 0; i < shape.width; ++i) {
    sums[i] = clipped(pass.accumulators[0][i]) + clipped(pass.accumulators[1][i]);
    differences[i] = clipped(pass.accumulators[0][i]) - clipped(pass.accumulators[1][i]);
  }
  const auto dot = [&](int first, const std::vector<double>& inputs, int count) {
    double sum = 0;
    for (int i = 0; i < count; ++i) sum += pass.head[first + i] * inputs[i];
    return sum;
  };
  for (int pair = 0; pair < shape.pairs; ++pair) {
    const double centre =
        dot(layout.sum_weights(pair), sums, shape.width) + pass.head[layout.hidden_bias(pair)];
    const double lean = dot(layout.difference_weights(pair), differences, shape.width);
    sums[shape.width + pair] = clipped(centre + lean) + clipped(centre - lean);
  }
  std::array<double, kOutputs> outputs{};
  for (int k = 0; k < kOutputs; ++k) {
    outputs[k] = dot(layout.output_weights(k), sums, shape.output_inputs()) +
                 pass.head[layout.output_bias(k)];
  }
  return outputs;
}

}  // namespace drop7
