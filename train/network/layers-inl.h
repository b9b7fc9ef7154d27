// The kernels back through a network's layers. Compiled once a target.

#if defined(DROP7_TRAIN_NETWORK_LAYERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_TRAIN_NETWORK_LAYERS_INL_H
#undef DROP7_TRAIN_NETWORK_LAYERS_INL_H
#else
#define DROP7_TRAIN_NETWORK_LAYERS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "train/network/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kPairStep>;
constexpr int kLanes = hn::MaxLanes(Floats());

// Back through one unit that weighs `inputs`. `count` is a multiple of kPairStep.
HWY_INLINE void through_unit(float slope, const float* inputs, const float* weights, int count,
                             float* weight_gradient, float* input_slopes) {
  if (slope == 0) return;
  const Floats d;
  const auto add_scaled = [&](const float* from, float* to) HWY_ATTR {
    hn::StoreU(hn::Add(hn::LoadU(d, to), hn::Mul(hn::Set(d, slope), hn::LoadU(d, from))), d, to);
  };
#pragma GCC unroll 2
  for (int i = 0; i < count; i += kLanes) {
    add_scaled(inputs + i, weight_gradient + i);
    add_scaled(weights + i, input_slopes + i);
  }
}

// 1 where clipping lets a change through, else 0.
HWY_INLINE float is_live(int activation) {
  return static_cast<float>(static_cast<unsigned>(activation - 1) < kMostActivation - 1);
}

HWY_INLINE float range_slope(int accumulator) {
  const int excess = accumulator - std::min(std::max(accumulator, -kFreeRange), kFreeRange);
  return static_cast<float>(excess) * kRangePenalty;
}

HWY_INLINE float accumulator_slope(float activation_slope, int accumulator) {
  return activation_slope * is_live(accumulator) + range_slope(accumulator);
}

// A layer's inputs as floats, and the loss's slope in each.
struct LayerInputs {
  alignas(64) std::array<float, kMostWidth + kMostPairs> values;
  alignas(64) std::array<float, kMostWidth + kMostPairs> slopes;
};

HWY_INLINE void load_inputs(const std::int16_t* activations, int count, LayerInputs& inputs) {
  for (int i = 0; i < count; ++i) inputs.values[i] = activations[i] * (1.0F / kActivationScale);
  std::fill_n(inputs.slopes.begin(), count, 0.0F);
}

// Back through the unit whose weights begin at `at` in the head, and that weighs `count` of the
// inputs from `first` on.
HWY_INLINE void through_head(const NetworkWeights& weights, int at, float slope,
                             LayerInputs& inputs, int first, int count, float* head_gradient) {
  through_unit(slope, &inputs.values[first], &weights.head()[at], count, head_gradient + at,
               &inputs.slopes[first]);
}

// Loads the accumulators' sums and the hidden units, and goes back to them from the outputs.
HWY_INLINE void through_outputs(const NetworkWeights& weights, const Activations& activations,
                                const Outputs& slopes, LayerInputs& sums, float* head_gradient) {
  const HeadLayout layout = weights.layout();
  load_inputs(activations.sums.data(), layout.shape.width + layout.shape.pairs, sums);
  for (int k = 0; k < layout.outputs; ++k) {
    through_head(weights, layout.output_weights(k), slopes[k], sums, layout.first_output_input(),
                 layout.output_inputs, head_gradient);
    head_gradient[layout.output_bias(k)] += slopes[k];
  }
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
