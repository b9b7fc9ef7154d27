#include "gates/plain/network.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gates/plain/lines.h"
#include "train/network/weights.h"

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
  std::ranges::transform(network.mix_weights, head.begin() + layout.mix_weights(0),
                         [](double weight) { return weight / kMixScale; });
  return head;
}

void pool_plain_lines(const Network& network, const Position& position, PlainPass& pass) {
  const int width = network.shape().width;
  const std::vector<double> lines = plain_lines(network, position);
  const auto mix_weights = std::span(pass.head).last(network.mix_weights.size());
  for (const auto& [first, second] : product_channels(width)) {
    const PlainProduct product = plain_product(width, lines, mix_weights, first, true);
    for (int half = 0; half < 2; ++half) {
      pass.accumulators[half][first] = product.sum[half];
      pass.accumulators[half][second] = product.most[half];
    }
  }
}

}  // namespace

PlainPass plain_pass(const Network& network, const Position& position) {
  PlainPass pass{{}, plain_head(network)};
  const NetworkShape& shape = network.shape();
  pass.accumulators.fill(std::vector<double>(shape.width));
  if (shape.is_two_sided()) {
    pool_plain_lines(network, position, pass);
    return pass;
  }
  for (const Feature feature : plain_features(shape.kind, position)) {
    for (int i = 0; i < shape.width; ++i) {
      pass.accumulators[0][i] += 1.0 * network.row(feature)[i] / kActivationScale;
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

bool matches_differences(double slope, double& number, const std::function<double()>& loss) {
  constexpr double kStep = 1e-6;
  const double centre = loss();
  const double kept = number;
  return std::ranges::any_of(std::array{kStep, -kStep}, [&](double step) {
    number = kept + step;
    const double difference = (loss() - centre) / step;
    number = kept;
    return std::abs(slope - difference) <= 0.01 * std::abs(difference) + 0.004;
  });
}

}  // namespace drop7
