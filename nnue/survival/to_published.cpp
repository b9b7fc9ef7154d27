#include "nnue/survival/to_published.h"

#include "drop7/error.h"
#include "nnue/published/network.h"
#include "nnue/survival/features.h"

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

template <class Weights>
void append(std::vector<float>& values, const Weights& weights, int scale) {
  for (const auto weight : weights)
    values.push_back(static_cast<float>(weight) / static_cast<float>(scale));
}

}  // namespace

TensorFile to_published(const SurvivalNetwork& network) {
  if (network.shape() != kSurvivalShape)
    throw UserError("a D7LEAF holds only a network of 64 and 32 units");
  constexpr std::uint32_t kWidth = kSurvivalShape.width;
  constexpr std::uint32_t kHidden = kSurvivalShape.pairs;
  TensorFile file{TensorFile::kSmall, kSmallHeader};
  const auto add = [&](const char* name, std::vector<std::uint32_t> shape) -> std::vector<float>& {
    return file.tensors.emplace_back(Tensor{name, std::move(shape), {}}).values;
  };

  std::vector<float>& rows = add("ft.weight", {kSmallHeader.front(), kWidth});
  for (std::uint32_t feature = 0; feature < kSmallHeader.front(); ++feature)
    append(rows, network.row(own_feature(static_cast<int>(feature))), kActivationScale);
  append(add("ft_bias", {kWidth}), network.row(survival_feature::kBias(0)), kActivationScale);
  std::vector<int> hidden(kHidden * kWidth);
  for (std::size_t i = 0; i < hidden.size(); ++i)
    hidden[i] = network.sum_weights[network.hidden_index(i / kWidth, i % kWidth)];
  append(add("l2.weight", {kHidden, kWidth}), hidden, kHiddenScale);
  append(add("l2.bias", {kHidden}), network.hidden_bias, kActivationScale);
  append(add("out.weight", {kSurvivalOutputs, kHidden}), network.output_weights,
         kOutputWeightScale);
  append(add("out.bias", {kSurvivalOutputs}), network.output_bias, kOutputScale);
  return file;
}

}  // namespace drop7
