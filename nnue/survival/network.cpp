#include "nnue/survival/network.h"

#include <algorithm>
#include <cstring>

#include "base/runtime/vector_target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nnue/survival/network.cpp"
#include <hwy/foreach_target.h>
// Highway's own header must follow.
#include <hwy/highway.h>

#include "nnue/head-inl.h"
#include "nnue/survival/features-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

// The accumulator. The lanes are unsigned, whose wrapping is defined.
HWY_INLINE void sum_survival_rows(const Network& network, Activations& activations) {
  constexpr hn::CappedTag<std::uint16_t, 32> d;
  constexpr int kLanes = hn::MaxLanes(d);
  auto* accumulator = reinterpret_cast<std::uint16_t*>(activations.accumulators[0].data());
  for (int first = 0; first < network.shape().width; first += kWidthStep) {
    hn::Vec<decltype(d)> sums[kWidthStep / kLanes];
    for (auto& sum : sums) sum = hn::Zero(d);
    for (const Feature feature : std::span(activations.slots).first(kSurvivalSlots)) {
      const auto* row = reinterpret_cast<const std::uint16_t*>(&network.row(feature)[first]);
      for (int v = 0; v < kWidthStep / kLanes; ++v) {
        sums[v] = hn::Add(sums[v], hn::Load(d, row + v * kLanes));
      }
    }
    for (int v = 0; v < kWidthStep / kLanes; ++v) {
      hn::Store(sums[v], d, accumulator + first + v * kLanes);
    }
  }
}

// Goes on from the accumulator to the sums and the hidden units.
HWY_INLINE void run_one_sided_layer(const Network& network, HeadActivations& out) {
  const NetworkShape shape = network.shape();
  const hn::CappedTag<std::int16_t, 32> d;
  for (int i = 0; i < shape.width; i += static_cast<int>(hn::Lanes(d))) {
    hn::Store(clipped(d, hn::Load(d, &out.accumulators[0][i])), d, &out.sums[i]);
  }
  Products units;
  multiply<1>(
      network, network.sum_weights.data(), [&](int) { return out.sums.data(); }, &units);
  for (int first = 0; first < shape.pairs; first += kPairStep) {
    std::array<std::int32_t, kPairStep> bias;
    std::memcpy(bias.data(), &network.hidden_bias[first], sizeof bias);
    for (int j = 0; j < kPairStep; ++j) {
      const std::int32_t unit = (units[first + j] >> kHiddenShift) + bias[j];
      out.hidden[0][first + j] = unit;
      out.sums[shape.width + first + j] =
          static_cast<std::int16_t>(std::min(std::max(unit, 0), kMostActivation));
    }
  }
}

void trace_survival_pass(const SurvivalNetwork& network, const Position& position,
                         Activations& activations) {
  read_survival_features(position, activations.slots);
  sum_survival_rows(network, activations);
  run_one_sided_layer(network, activations);
  read_outputs(network, activations);
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {

HWY_EXPORT(trace_survival_pass);

void trace_survival(const SurvivalNetwork& network, const Position& position,
                    Activations& activations) {
  DROP7_DISPATCH(trace_survival_pass)(network, position, activations);
}

}  // namespace drop7
#endif
