#include "train/survival/gradient.h"

#include <algorithm>

#include "base/runtime/vector_target.h"
#include "train/network/scatter.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/survival/gradient.cpp"
#include <hwy/foreach_target.h>
// Highway's own header must follow.
#include <hwy/highway.h>

#include "train/network/layers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

void backpropagate_survival_sample(const NetworkWeights& weights, const Activations& activations,
                                   const Outputs& slopes, float* head_gradient,
                                   float* HWY_RESTRICT accumulator_slopes) {
  const HeadLayout layout = weights.layout();
  const int width = layout.shape.width;
  LayerInputs sums;
  through_outputs(weights, activations, slopes, sums, head_gradient);
  for (int unit = 0; unit < layout.shape.pairs; ++unit) {
    const float slope = sums.slopes[width + unit] * is_live(activations.hidden[0][unit]);
    through_head(weights, layout.sum_weights(unit), slope, sums, 0, width, head_gradient);
    head_gradient[layout.hidden_bias(unit)] += slope;
  }
  for (int i = 0; i < width; ++i)
    accumulator_slopes[i] = accumulator_slope(sums.slopes[i], activations.accumulators[0][i]);
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {

HWY_EXPORT(backpropagate_survival_sample);

SurvivalNetwork initial_survival_network(const NetworkShape& shape, std::uint32_t seed) {
  SurvivalNetwork network(shape);
  Scatter scatter(network, seed);
  scatter.rows(survival_feature::kCell);
  std::ranges::fill(network.row(survival_feature::kBias(0)), kActivationScale / 2);
  scatter.hidden(network.sum_weights);
  std::ranges::fill(network.hidden_bias, kActivationScale / 8);
  for (int k = 0; k < kSurvivalOutputs; ++k) scatter.output(k, 0.5);
  network.output_bias[kLifetimeOutput] = 3 * kOutputScale;
  network.revise();
  return network;
}

void backpropagate_survival(const NetworkWeights& weights, const Activations& activations,
                            const Outputs& slopes, float* head_gradient,
                            float* accumulator_slopes) {
  const auto kernel = DROP7_DISPATCH(backpropagate_survival_sample);
  kernel(weights, activations, slopes, head_gradient, accumulator_slopes);
}

void SurvivalGradient::add(int slice, const NetworkWeights& weights, const Activations& activations,
                           const Outputs& slopes) {
  const int sample = next_sample(slice);
  Slice& own = slice_at(slice);
  backpropagate_survival(weights, activations, slopes, own.head.data(),
                         &row_slopes_.span()[sample * layout_.shape.width]);
  std::array<std::uint16_t, kSlots> room;
  NotedReads& noted = noted_reads();
  for (const int slot : used_slots(std::span(activations.slots).first(kSurvivalSlots), room))
    noted.add(activations.slots[slot], sample);
}

void SurvivalGradient::sum_uses(std::span<const std::uint32_t> uses, float* gradient) const {
  sum_vectors(row_slopes_.span().data(), layout_.shape.width, uses, gradient);
}

}  // namespace drop7
#endif
