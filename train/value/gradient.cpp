#include "train/value/gradient.h"

#include <algorithm>

#include "base/runtime/vector_target.h"
#include "train/network/scatter.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/value/gradient.cpp"
#include <hwy/foreach_target.h>
// Highway's own header must follow.
#include <hwy/highway.h>

#include "train/network/layers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

void backpropagate_value_sample(const NetworkWeights& weights, const Activations& activations,
                                const Outputs& slopes, float* head_gradient,
                                float* accumulator_slopes) {
  const HeadLayout layout = weights.layout();
  const int width = layout.shape.width;
  LayerInputs sums;
  LayerInputs differences;
  through_outputs(weights, activations, slopes, sums, head_gradient);
  load_inputs(activations.differences.data(), width, differences);
  for (int pair = 0; pair < layout.shape.pairs; ++pair) {
    const float plus = sums.slopes[width + pair] * is_live(activations.hidden[0][pair]);
    const float minus = sums.slopes[width + pair] * is_live(activations.hidden[1][pair]);
    through_head(weights, layout.difference_weights(pair), plus - minus, differences, 0, width,
                 head_gradient);
    through_head(weights, layout.sum_weights(pair), plus + minus, sums, 0, width, head_gradient);
    head_gradient[layout.hidden_bias(pair)] += plus + minus;
  }
  float* HWY_RESTRICT left = accumulator_slopes;
  float* HWY_RESTRICT right = accumulator_slopes + width;
  for (int i = 0; i < width; ++i) {
    left[i] =
        accumulator_slope(sums.slopes[i] + differences.slopes[i], activations.accumulators[0][i]);
    right[i] =
        accumulator_slope(sums.slopes[i] - differences.slopes[i], activations.accumulators[1][i]);
  }
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {

static_assert(line_use(kMostBatch, {}) < 1 << 23);

HWY_EXPORT(backpropagate_value_sample);

ValueNetwork initial_value_network(const NetworkShape& shape, std::uint32_t seed) {
  ValueNetwork network(shape);
  Scatter scatter(network, seed);
  scatter.rows(feature::kDisc);
  scatter.rows(feature::kColumn);
  std::ranges::fill(network.row(feature::kBias(0)), kActivationScale / 2);
  scatter.hidden(network.sum_weights);
  scatter.hidden(network.difference_weights);
  std::ranges::fill(network.hidden_bias, kActivationScale / 8);
  for (int k = 0; k < kValueOutputs; ++k) scatter.output(k, k == 0 ? 0.5 : 0.1);
  network.output_bias[0] = kOutputScale;  // an optimistic 20 rises

  const auto mixing = [&](int input, int inputs = 1) {
    return std::span(network.mix_weights).subspan(input * shape.width, inputs * shape.width);
  };
  std::ranges::fill(mixing(kMixOwn), kMixScale / 2);
  scatter.within(mixing(kMixNear, kMixTotal - kMixNear), 0.25 * kMixScale);
  std::ranges::fill(mixing(kMixShared), kMixScale / 2);
  network.revise();
  return network;
}

void backpropagate_value(const NetworkWeights& weights, const Activations& activations,
                         const Outputs& slopes, float* head_gradient, float* accumulator_slopes) {
  const auto kernel = DROP7_DISPATCH(backpropagate_value_sample);
  kernel(weights, activations, slopes, head_gradient, accumulator_slopes);
}

ValueGradient::ValueGradient(const HeadLayout& layout, int batch)
    : BatchGradient(layout, batch),
      line_slopes_(batch * LineLayout(layout.shape.width).size() / 2) {}

void ValueGradient::add(int slice, const WeightsOf<ValueNetwork>& weights,
                        const ValueActivations& activations, const Outputs& slopes) {
  const int sample = next_sample(slice);
  Slice& own = slice_at(slice);
  std::array<float, std::size_t{2} * kMostWidth> accumulator_slopes;
  backpropagate_value(weights, activations, slopes, own.head.data(), accumulator_slopes.data());
  backpropagate_lines(weights, activations, accumulator_slopes.data(), own.head.data(),
                      &line_slopes_.span()[sample * LineLayout(layout_.shape.width).size() / 2]);

  const auto mirror = mirror_features();
  NotedReads& noted = noted_reads();
  std::array<std::uint16_t, kSlots> room;
  for (const int slot :
       used_slots(std::span(activations.slots).first(weights.network().slot_count()), room)) {
    const Feature feature = activations.slots[slot];
    const SlotLines& place = kSlotLines[slot];
    noted.add(feature, line_use(sample, place.as_it_is), place.in_left_half);
    noted.add(mirror[feature], line_use(sample, place.mirrored), place.in_right_half);
  }
}

float ValueGradient::learn(int slice, const WeightsOf<ValueNetwork>& weights,
                           const ValueSample& sample, double lambda) {
  ValueActivations activations;
  trace_value(weights.network(), sample.position, activations);
  Outputs slopes = loss_slopes(sample, activations.outputs);
  if (layout_.shape.predicts_error)
    slopes[kErrorOutput] = error_slope(sample, activations.outputs, lambda);
  add(slice, weights, activations, slopes);
  return slopes[0];
}

void ValueGradient::sum_uses(std::span<const std::uint32_t> uses, float* gradient) const {
  sum_line_slopes(line_slopes_.span().data(), layout_.shape.width, uses, gradient);
}

}  // namespace drop7
#endif
