#include "train/network/kernels.h"

#include <algorithm>
#include <cmath>

#include "base/runtime/vector_target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/network/kernels.cpp"
#include <hwy/foreach_target.h>
// Highway's own header must follow.
#include <hwy/highway.h>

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

void backpropagate_sample(const NetworkWeights& weights, const Activations& activations,
                          const Outputs& slopes, float* head_gradient, float* accumulator_slopes) {
  const HeadLayout layout = weights.layout();
  const NetworkShape shape = layout.shape;
  const int width = shape.width;
  const auto through = [&](float slope, int at, LayerInputs& inputs, int first, int count)
                           HWY_ATTR {
                             through_unit(slope, &inputs.values[first], &weights.head()[at], count,
                                          head_gradient + at, &inputs.slopes[first]);
                           };
  LayerInputs sums;
  LayerInputs differences;
  load_inputs(activations.sums.data(), width + shape.pairs, sums);
  if (shape.is_two_sided()) load_inputs(activations.differences.data(), width, differences);

  for (int k = 0; k < shape.outputs(); ++k) {
    through(slopes[k], layout.output_weights(k), sums, shape.first_output_input(),
            shape.output_inputs());
    head_gradient[layout.output_bias(k)] += slopes[k];
  }
  for (int pair = 0; pair < shape.pairs; ++pair) {
    const float plus = sums.slopes[width + pair] * is_live(activations.hidden[0][pair]);
    float minus = 0;
    if (shape.is_two_sided()) {
      minus = sums.slopes[width + pair] * is_live(activations.hidden[1][pair]);
      through(plus - minus, layout.difference_weights(pair), differences, 0, width);
    }
    through(plus + minus, layout.sum_weights(pair), sums, 0, width);
    head_gradient[layout.hidden_bias(pair)] += plus + minus;
  }

  float* HWY_RESTRICT left = accumulator_slopes;
  const auto& accumulators = activations.accumulators;
  if (!shape.is_two_sided()) {
    for (int i = 0; i < width; ++i) left[i] = accumulator_slope(sums.slopes[i], accumulators[0][i]);
    return;
  }
  float* HWY_RESTRICT right = accumulator_slopes + width;
  for (int i = 0; i < width; ++i) {
    left[i] = accumulator_slope(sums.slopes[i] + differences.slopes[i], accumulators[0][i]);
    right[i] = accumulator_slope(sums.slopes[i] - differences.slopes[i], accumulators[1][i]);
  }
}

void sum_chosen(const float* vectors, int width, std::span<const std::uint32_t> chosen,
                float* sum) {
  const Floats d;
  constexpr int kVectors = std::min(8, kWidthStep / kLanes);
  for (int first = 0; first < width; first += kVectors * kLanes) {
    hn::Vec<Floats> sums[kVectors];
    for (auto& lanes : sums) lanes = hn::Zero(d);
    for (const std::size_t index : chosen) {
      const float* from = vectors + index * width + first;
      for (int v = 0; v < kVectors; ++v)
        sums[v] = hn::Add(sums[v], hn::LoadU(d, from + v * kLanes));
    }
    for (int v = 0; v < kVectors; ++v) hn::StoreU(sums[v], d, sum + first + v * kLanes);
  }
}

void step_weights(const AdamState& state, const float* HWY_RESTRICT gradient, int count,
                  float step_size, float kept) {
  // Keeps the moments of an idle unit from decaying into subnormal numbers, which are slow.
  constexpr float kTiny = 1e-20F;
  constexpr float kEpsilon = 1e-7F;
  float* HWY_RESTRICT weights = state.weights;
  float* HWY_RESTRICT first = state.first_moments;
  float* HWY_RESTRICT second = state.second_moments;
  for (int i = 0; i < count; ++i) {
    const float g = gradient[i];
    first[i] = kFirstMomentDecay * first[i] + ((1 - kFirstMomentDecay) * g + kTiny);
    second[i] = kSecondMomentDecay * second[i] + ((1 - kSecondMomentDecay) * g * g + kTiny);
    weights[i] = kept * weights[i] - step_size * first[i] / (std::sqrt(second[i]) + kEpsilon);
  }
}

void round_weights(float* weights, std::span<std::int16_t> row) {
  const Floats d;
  const hn::Rebind<std::int16_t, Floats> narrow;
  const auto scale = hn::Set(d, kActivationScale);
  const auto most = hn::Set(d, static_cast<float>(kMostRowWeight) / kActivationScale);
  for (std::size_t i = 0; i < row.size(); i += kLanes) {
    const auto held = hn::Min(hn::Max(hn::LoadU(d, weights + i), hn::Neg(most)), most);
    hn::StoreU(held, d, weights + i);
    // Adding 1.5 × 2^23 rounds to a whole number, in the same way on every target.
    const auto shift = hn::Set(d, 0x1.8p23F);
    const auto whole = hn::Sub(hn::Add(hn::Mul(held, scale), shift), shift);
    hn::StoreU(hn::DemoteTo(narrow, hn::ConvertTo(hn::RebindToSigned<Floats>(), whole)), narrow,
               &row[i]);
  }
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {

HWY_EXPORT(backpropagate_sample);
HWY_EXPORT(sum_chosen);
HWY_EXPORT(step_weights);
HWY_EXPORT(round_weights);

void backpropagate(const NetworkWeights& weights, const Activations& activations,
                   const Outputs& slopes, float* head_gradient, float* accumulator_slopes) {
  const auto kernel = DROP7_DISPATCH(backpropagate_sample);
  kernel(weights, activations, slopes, head_gradient, accumulator_slopes);
}

void sum_vectors(const float* vectors, int width, std::span<const std::uint32_t> chosen,
                 float* sum) {
  DROP7_DISPATCH(sum_chosen)(vectors, width, chosen, sum);
}

void adam_step(const AdamState& state, const float* gradient, int count, float step_size,
               float kept) {
  DROP7_DISPATCH(step_weights)(state, gradient, count, step_size, kept);
}

void round_row(float* weights, std::span<std::int16_t> row) {
  DROP7_DISPATCH(round_weights)(weights, row);
}

}  // namespace drop7
#endif
