#include "gates/plain_network.h"

#include <algorithm>
#include <numeric>

#include "train/network_weights.h"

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
      if (!layout.shape.is_two_sided()) continue;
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
    if (side == 1 && !network.shape().is_two_sided()) break;
    for (const Feature feature :
         plain_features(network.shape().kind, side == 0 ? position : mirrored(position))) {
      const auto row = network.row(feature);
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += 1.0 * row[i] / kActivationScale;
    }
  }
  return pass;
}

std::vector<double> plain_outputs(const NetworkShape& shape, const PlainPass& pass) {
  const HeadLayout layout{shape};
  std::vector<double> sums(shape.width + shape.pairs);
  std::vector<double> differences(shape.width);
  for (int i = 0; i < shape.width; ++i) {
    sums[i] = clipped(pass.accumulators[0][i]) + clipped(pass.accumulators[1][i]);
    differences[i] = clipped(pass.accumulators[0][i]) - clipped(pass.accumulators[1][i]);
  }
  const auto dot = [&](int first, const double* inputs, int count) {
    return std::inner_product(inputs, inputs + count, &pass.head[first], 0.0);
  };
  for (int pair = 0; pair < shape.pairs; ++pair) {
    const double centre = dot(layout.sum_weights(pair), sums.data(), shape.width) +
                          pass.head[layout.hidden_bias(pair)];
    if (shape.is_two_sided()) {
      const double lean = dot(layout.difference_weights(pair), differences.data(), shape.width);
      sums[shape.width + pair] = clipped(centre + lean) + clipped(centre - lean);
    } else {
      sums[shape.width + pair] = clipped(centre);
    }
  }
  std::vector<double> outputs(shape.outputs());
  for (int k = 0; k < shape.outputs(); ++k) {
    outputs[k] =
        dot(layout.output_weights(k), &sums[shape.first_output_input()], shape.output_inputs()) +
        pass.head[layout.output_bias(k)];
  }
  return outputs;
}

}  // namespace drop7
