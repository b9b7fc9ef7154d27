// From the accumulators to the outputs (see network.h). Compiled once a target.

#if defined(DROP7_NNUE_HEAD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NNUE_HEAD_INL_H
#undef DROP7_NNUE_HEAD_INL_H
#else
#define DROP7_NNUE_HEAD_INL_H
#endif

#include <hwy/highway.h>

#include "nnue/accumulator-inl.h"
#include "nnue/inference.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

template <class Tag>
HWY_INLINE hn::Vec<Tag> clipped(Tag d, hn::Vec<Tag> activations) {
  return hn::Min(hn::Max(activations, hn::Zero(d)), hn::Set(d, kMostActivation));
}

template <class Tag>
HWY_INLINE hn::Vec<Tag> wrapped_sum(Tag d, const std::int16_t* a, const std::int16_t* b) {
  const hn::RebindToUnsigned<Tag> wrapping;
  return hn::BitCast(
      d, hn::Add(hn::BitCast(wrapping, hn::Load(d, a)), hn::BitCast(wrapping, hn::Load(d, b))));
}

using Products = std::array<std::int32_t, kPairStep>;

// The dot products of `Count` input vectors, inputs(0) and on, with the weights of kPairStep pairs
// from `first_pair` on. Several at once share the loads of the weights.
template <int Count, class Inputs>
HWY_INLINE void multiply_block(const Network& network, const std::int16_t* weights,
                               const Inputs& inputs, int first_pair, Products* products) {
  const int width = network.shape().width;
#if HWY_TARGET == HWY_SCALAR
  for (int n = 0; n < Count; ++n) {
    for (int j = 0; j < kPairStep; ++j) {
      products[n][j] = 0;
      for (int i = 0; i < width; ++i) {
        products[n][j] += inputs(n)[i] * weights[network.hidden_index(first_pair + j, i)];
      }
    }
  }
#else
  constexpr hn::CappedTag<std::int32_t, kPairStep> wide;
  constexpr hn::Repartition<std::int16_t, decltype(wide)> narrow;
  constexpr int kLanes = hn::MaxLanes(wide);
  constexpr int kVectors = kPairStep / kLanes;
  // Targets that keep odd and even products apart put the odd ones in `odd_sums`.
  hn::Vec<decltype(wide)> sums[Count * kVectors];
  hn::Vec<decltype(wide)> odd_sums[Count * kVectors];
#pragma GCC unroll 16
  for (int v = 0; v < Count * kVectors; ++v) sums[v] = odd_sums[v] = hn::Zero(wide);
  const int stride = 2 * network.shape().pairs;
  weights += 2 * first_pair;
  const auto add_two_inputs = [&](int i) HWY_ATTR {
    hn::Vec<decltype(narrow)> block[kVectors];
    for (int v = 0; v < kVectors; ++v) block[v] = hn::LoadU(narrow, weights + 2 * kLanes * v);
#pragma GCC unroll 4
    for (int n = 0; n < Count; ++n) {
      std::int32_t two_inputs = 0;
      std::memcpy(&two_inputs, inputs(n) + i, sizeof two_inputs);
      const auto repeated = hn::BitCast(narrow, hn::Set(wide, two_inputs));
      for (int v = 0, at = n * kVectors; v < kVectors; ++v, ++at) {
        sums[at] = hn::ReorderWidenMulAccumulate(wide, repeated, block[v], sums[at], odd_sums[at]);
      }
    }
    weights += stride;
  };
  // Unrolled further, the sums no longer stay in registers.
  constexpr int kUnrolled = std::max(4 / Count, 1);
  for (int i = 0; i < width; i += 2 * kUnrolled) {
#pragma GCC unroll 4
    for (int k = 0; k < kUnrolled; ++k) add_two_inputs(i + 2 * k);
  }
#pragma GCC unroll 16
  for (int v = 0; v < Count * kVectors; ++v) {
    hn::StoreU(hn::RearrangeToOddPlusEven(sums[v], odd_sums[v]), wide,
               &products[v / kVectors][kLanes * (v % kVectors)]);
  }
#endif
}

// Goes on from the accumulators of `Count` boards to their sums, differences and hidden units.
template <int Count>
HWY_INLINE void run_hidden_layer(const Network& network, HeadActivations* boards) {
  const NetworkShape shape = network.shape();
  const hn::CappedTag<std::int16_t, 32> d;
  for (HeadActivations& out : std::span(boards, Count)) {
    for (int i = 0; i < shape.width; i += static_cast<int>(hn::Lanes(d))) {
      const auto a = clipped(d, hn::Load(d, &out.accumulators[0][i]));
      const auto b = clipped(d, hn::Load(d, &out.accumulators[1][i]));
      hn::Store(hn::Add(a, b), d, &out.sums[i]);
      hn::Store(hn::Sub(a, b), d, &out.differences[i]);
    }
  }

  for (int first = 0; first < shape.pairs; first += kPairStep) {
    std::array<Products, Count> even;
    std::array<Products, Count> odd;
    Products bias;
    multiply_block<Count>(
        network, network.sum_weights.data(), [&](int n) { return boards[n].sums.data(); }, first,
        even.data());
    multiply_block<Count>(
        network, network.difference_weights.data(),
        [&](int n) { return boards[n].differences.data(); }, first, odd.data());
    std::memcpy(bias.data(), &network.hidden_bias[first], sizeof bias);
    for (int n = 0; n < Count; ++n) {
      HeadActivations& out = boards[n];
      for (int j = 0; j < kPairStep; ++j) {
        // Division rounds towards zero, so a mirror image gets exactly the opposite.
        const std::int32_t lean = odd[n][j] / kHiddenScale;
        const std::int32_t centre = (even[n][j] >> kHiddenShift) + bias[j];
        out.hidden[0][first + j] = centre + lean;
        out.hidden[1][first + j] = centre - lean;
        out.sums[shape.width + first + j] =
            static_cast<std::int16_t>(std::min(std::max(centre + lean, 0), kMostActivation) +
                                      std::min(std::max(centre - lean, 0), kMostActivation));
      }
    }
  }
}

// The survival network's: adds the next disc's row to the board's accumulator, and fills that
// accumulator, the sums and the hidden units of `out`.
HWY_INLINE void run_one_sided_layer(const Network& network, const Accumulators& accumulators,
                                    int next_disc, Activations& out) {
  const NetworkShape shape = network.shape();
  const hn::CappedTag<std::int16_t, 32> d;
  const std::int16_t* row = network.row(survival_feature::kNextDisc(next_disc - 1)).data();
  for (int i = 0; i < shape.width; i += static_cast<int>(hn::Lanes(d))) {
    const auto sum = wrapped_sum(d, &accumulators[0][i], row + i);
    hn::Store(sum, d, &out.accumulators[0][i]);
    hn::Store(clipped(d, sum), d, &out.sums[i]);
  }
  for (int first = 0; first < shape.pairs; first += kPairStep) {
    Products units;
    Products bias;
    multiply_block<1>(
        network, network.sum_weights.data(), [&](int) { return out.sums.data(); }, first, &units);
    std::memcpy(bias.data(), &network.hidden_bias[first], sizeof bias);
    for (int j = 0; j < kPairStep; ++j) {
      const std::int32_t unit = (units[j] >> kHiddenShift) + bias[j];
      out.hidden[0][first + j] = unit;
      out.sums[shape.width + first + j] =
          static_cast<std::int16_t>(std::min(std::max(unit, 0), kMostActivation));
    }
  }
}

// Output k, times kOutputScale.
HWY_INLINE std::int32_t output_sum(const Network& network, const HeadActivations& activations,
                                   int k) {
  const int count = network.shape().output_inputs();
  const std::int16_t* weights = &network.output_weights[k * count];
  const std::int16_t* inputs = &activations.sums[network.shape().first_output_input()];
  std::int32_t sum = network.output_bias[k];
  for (int i = 0; i < count; ++i) {
    sum += (inputs[i] * weights[i] + (1 << (kOutputShift - 1))) >> kOutputShift;
  }
  return sum;
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
