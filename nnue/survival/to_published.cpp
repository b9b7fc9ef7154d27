#include "nnue/survival/to_published.h"

#include <algorithm>
#include <functional>
#include <iterator>

#include "nnue/published/network.h"
#include "nnue/survival/network.h"

namespace drop7 {
namespace {

// Ours, for a D7LEAF's feature.
Feature own_feature(int feature) {
  using namespace survival_feature;
  const auto own_cell = [](int in_text) {
    return in_text % kColumns * kRows + kRows - 1 - in_text / kColumns;
  };
  if (feature < kSmallDiscs) return kCell(own_cell(feature / 10), feature % 10);
  if (feature < kSmallCounters) return kNextDisc(feature - kSmallDiscs);
  if (feature < kSmallAcross) return kCounter(feature - kSmallCounters);
  const int index = feature - (feature < kSmallDown ? kSmallAcross : kSmallDown);
  const int pair = index / 100;
  const int first = index / 10 % 10;
  const int second = index % 10;
  if (feature < kSmallDown) return kAcross(own_cell(pair + pair / (kColumns - 1)), first, second);
  return kUpward(own_cell(pair + kColumns) - pair % kColumns, second, first);
}

using Floats = std::vector<float>;

template <class Weights>
Floats scaled(const Weights& weights, int scale) {
  Floats values;
  values.reserve(weights.size());
  for (const auto weight : weights)
    values.push_back(static_cast<float>(weight) / static_cast<float>(scale));
  return values;
}

// Each row of `length` values, followed by what `twin` makes of them.
template <class Twin>
Floats with_twins(const Floats& values, std::size_t length, const Twin& twin) {
  Floats both;
  for (std::size_t first = 0; first < values.size(); first += length) {
    const auto row = std::span(values).subspan(first, length);
    both.insert(both.end(), row.begin(), row.end());
    std::ranges::transform(row, std::back_inserter(both), twin);
  }
  return both;
}

}  // namespace

// A unit that is clipped at c is relu(x) - relu(x - c). So each gets a twin with the same inputs
// and a bias lower by c, which the next layer subtracts.
TensorFile to_published(const SurvivalNetwork& network) {
  const auto width = static_cast<std::uint32_t>(network.shape().width);
  const auto hidden = static_cast<std::uint32_t>(network.shape().pairs);
  const auto lowered = [](float bias) { return bias - float{kMostActivation} / kActivationScale; };

  Floats rows;
  for (std::uint32_t feature = 0; feature < kSmallFeatures; ++feature) {
    std::ranges::copy(scaled(network.row(own_feature(static_cast<int>(feature))), kActivationScale),
                      std::back_inserter(rows));
  }
  std::vector<int> by_unit(hidden * width);
  for (std::size_t i = 0; i < by_unit.size(); ++i)
    by_unit[i] = network.sum_weights[network.hidden_index(i / width, i % width)];
  const Floats second = with_twins(scaled(by_unit, kHiddenScale), width, std::negate());
  Floats second_bias = scaled(network.hidden_bias, kActivationScale);
  for (float& bias : second_bias) bias -= 0.5F / kActivationScale;  // our sums are rounded down

  const Floats first_bias = scaled(network.row(survival_feature::kBias(0)), kActivationScale);
  const Floats last = scaled(network.output_weights, kOutputWeightScale);
  return {
      TensorFile::kSmall,
      small_header(2 * width, 2 * hidden),
      {{"ft.weight", {kSmallFeatures, 2 * width}, with_twins(rows, width, std::identity())},
       {"ft_bias", {2 * width}, with_twins(first_bias, width, lowered)},
       {"l2.weight", {2 * hidden, 2 * width}, with_twins(second, second.size(), std::identity())},
       {"l2.bias", {2 * hidden}, with_twins(second_bias, hidden, lowered)},
       {"out.weight", {kSurvivalOutputs, 2 * hidden}, with_twins(last, hidden, std::negate())},
       {"out.bias", {kSurvivalOutputs}, scaled(network.output_bias, kOutputScale)}}};
}

}  // namespace drop7
