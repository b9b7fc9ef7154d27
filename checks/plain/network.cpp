#include "checks/plain/network.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace drop7 {
namespace {

double clipped(double activation) {
  return std::clamp(activation, 0.0, static_cast<double>(kMostActivation) / kActivationScale);
}

void copy_hidden(const Network& network, std::span<const std::int16_t> weights, double* head) {
  for (int pair = 0; pair < network.shape().pairs; ++pair) {
    for (int i = 0; i < network.shape().width; ++i)
      *head++ = 1.0 * weights[network.hidden_index(pair, i)] / kHiddenScale;
  }
}

template <class Weights>
void copy_scaled(const Weights& weights, double scale, double* head) {
  std::ranges::transform(weights, head, [&](double weight) { return weight / scale; });
}

// With empty accumulators, and the weights that both kinds have.
PlainPass begin_pass(const Network& network) {
  const HeadLayout& layout = network.layout();
  PlainPass pass{{}, std::vector<double>(layout.size())};
  pass.accumulators.fill(std::vector<double>(layout.shape.width));
  copy_hidden(network, network.sum_weights, &pass.head[layout.sum_weights(0)]);
  copy_scaled(network.hidden_bias, kActivationScale, &pass.head[layout.hidden_bias(0)]);
  copy_scaled(network.output_weights, kOutputWeightScale, &pass.head[layout.output_weights(0)]);
  copy_scaled(network.output_bias, kOutputScale, &pass.head[layout.output_bias(0)]);
  return pass;
}

double dot(const std::vector<double>& inputs, const PlainPass& pass, int first_weight) {
  return std::inner_product(inputs.begin(), inputs.end(), &pass.head[first_weight], 0.0);
}

std::vector<double> outputs_from(const std::vector<double>& inputs, const HeadLayout& layout,
                                 const PlainPass& pass) {
  std::vector<double> outputs(layout.outputs);
  for (int k = 0; k < layout.outputs; ++k)
    outputs[k] = dot(inputs, pass, layout.output_weights(k)) + pass.head[layout.output_bias(k)];
  return outputs;
}

}  // namespace

PlainPass plain_pass(const ValueNetwork& network, const Position& position) {
  const HeadLayout& layout = network.layout();
  PlainPass pass = begin_pass(network);
  copy_hidden(network, network.difference_weights, &pass.head[layout.difference_weights(0)]);
  copy_scaled(network.mix_weights, kMixScale, &pass.head[layout.mix_weights(0)]);

  const std::vector<double> lines = plain_lines(network, position);
  const auto mix_weights = std::span(pass.head).last(network.mix_weights.size());
  for (const auto& [first, second] : product_channels(layout.shape.width)) {
    const PlainProduct product = plain_product(layout.shape.width, lines, mix_weights, first, true);
    for (int half = 0; half < 2; ++half) {
      pass.accumulators[half][first] = product.sum[half];
      pass.accumulators[half][second] = product.most[half];
    }
  }
  return pass;
}

PlainPass plain_pass(const SurvivalNetwork& network, const Position& position) {
  PlainPass pass = begin_pass(network);
  for (const Feature feature : plain_features(network, position)) {
    for (int i = 0; i < network.shape().width; ++i)
      pass.accumulators[0][i] += 1.0 * network.row(feature)[i] / kActivationScale;
  }
  return pass;
}

std::vector<double> plain_outputs(const ValueNetwork& network, const PlainPass& pass) {
  const HeadLayout& layout = network.layout();
  std::vector<double> sums(layout.shape.width);
  std::vector<double> differences(layout.shape.width);
  for (int i = 0; i < layout.shape.width; ++i) {
    sums[i] = clipped(pass.accumulators[0][i]) + clipped(pass.accumulators[1][i]);
    differences[i] = clipped(pass.accumulators[0][i]) - clipped(pass.accumulators[1][i]);
  }
  std::vector<double> inputs = sums;
  for (int pair = 0; pair < layout.shape.pairs; ++pair) {
    const double centre =
        dot(sums, pass, layout.sum_weights(pair)) + pass.head[layout.hidden_bias(pair)];
    const double lean = dot(differences, pass, layout.difference_weights(pair));
    inputs.push_back(clipped(centre + lean) + clipped(centre - lean));
  }
  return outputs_from(inputs, layout, pass);
}

std::vector<double> plain_outputs(const SurvivalNetwork& network, const PlainPass& pass) {
  const HeadLayout& layout = network.layout();
  std::vector<double> sums = pass.accumulators[0];
  for (double& sum : sums) sum = clipped(sum);
  std::vector<double> units(layout.shape.pairs);
  for (int unit = 0; unit < layout.shape.pairs; ++unit)
    units[unit] =
        clipped(dot(sums, pass, layout.sum_weights(unit)) + pass.head[layout.hidden_bias(unit)]);
  return outputs_from(units, layout, pass);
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
