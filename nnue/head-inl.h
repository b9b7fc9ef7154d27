// The kernels from accumulators to outputs, for both kinds of network. Compiled once a target.

#if defined(DROP7_NNUE_HEAD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NNUE_HEAD_INL_H
#undef DROP7_NNUE_HEAD_INL_H
#else
#define DROP7_NNUE_HEAD_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "nnue/network.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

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

// AVX-512's VNNI gives the same sums in half the instructions. Highway 1.0.3 cannot compile them.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
constexpr bool kMayHaveVnni = true;
HWY_INLINE bool has_vnni() { return __builtin_cpu_supports("avx512vnni"); }
#else
constexpr bool kMayHaveVnni = false;
constexpr bool has_vnni() { return false; }
#endif

// Adds the products of each pair of 16-bit lanes to a 32-bit one.
template <bool Vnni, class Tag, class Narrow>
HWY_INLINE void add_products(Tag wide, Narrow a, Narrow b, hn::Vec<Tag>& sums,
                             hn::Vec<Tag>& odd_sums) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if constexpr (Vnni) {
    auto sum = sums.raw;  // a copy, or GCC keeps the caller's array in memory
    asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a.raw), "v"(b.raw));
    sums.raw = sum;
    return;
  }
#endif
  sums = hn::ReorderWidenMulAccumulate(wide, a, b, sums, odd_sums);
}

using Products = std::array<std::int32_t, kMostPairs>;

// The dot products of `Count` input vectors, inputs(0) and on, with the weights of `Pairs` pairs
// from `first_pair` on. Several at once share the loads of the weights.
template <int Count, int Pairs, bool Vnni, class Inputs>
HWY_INLINE void multiply_block(const Network& network, const std::int16_t* weights,
                               const Inputs& inputs, int first_pair, Products* products) {
  const int width = network.shape().width;
#if HWY_TARGET == HWY_SCALAR
  for (int n = 0; n < Count; ++n) {
    for (int j = first_pair; j < first_pair + Pairs; ++j) {
      std::uint32_t sum = 0;  // unsigned, to wrap as vectors do
      for (int i = 0; i < width; ++i) sum += inputs(n)[i] * weights[network.hidden_index(j, i)];
      products[n][j] = static_cast<std::int32_t>(sum);
    }
  }
#else
  constexpr hn::CappedTag<std::int32_t, kPairStep> wide;
  constexpr hn::Repartition<std::int16_t, decltype(wide)> narrow;
  constexpr int kLanes = hn::MaxLanes(wide);
  constexpr int kVectors = Pairs / kLanes;
  // Targets that keep odd and even products apart put the odd ones in `odd_sums`.
  hn::Vec<decltype(wide)> sums[Count * kVectors];
  hn::Vec<decltype(wide)> odd_sums[Count * kVectors];
#pragma GCC unroll 16
  for (int v = 0; v < Count * kVectors; ++v) sums[v] = odd_sums[v] = hn::Zero(wide);
  const int stride = 2 * network.shape().pairs;
  weights += 2 * first_pair;
#pragma GCC unroll 2
  for (int i = 0; i < width; i += 2, weights += stride) {
    hn::Vec<decltype(narrow)> block[kVectors];
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) block[v] = hn::LoadU(narrow, weights + 2 * kLanes * v);
#pragma GCC unroll 4
    for (int n = 0; n < Count; ++n) {
      std::int32_t two_inputs = 0;
      std::memcpy(&two_inputs, inputs(n) + i, sizeof two_inputs);
      const auto repeated = hn::BitCast(narrow, hn::Set(wide, two_inputs));
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) {
        const int at = n * kVectors + v;
        add_products<Vnni>(wide, repeated, block[v], sums[at], odd_sums[at]);
      }
    }
  }
#pragma GCC unroll 16
  for (int v = 0; v < Count * kVectors; ++v) {
    hn::StoreU(hn::RearrangeToOddPlusEven(sums[v], odd_sums[v]), wide,
               &products[v / kVectors][first_pair + kLanes * (v % kVectors)]);
  }
#endif
}

// The same for every pair, in the longest blocks whose sums stay in registers.
template <int Count, class Inputs>
HWY_INLINE void multiply(const Network& network, const std::int16_t* weights, const Inputs& inputs,
                         Products* products) {
  constexpr int kLanes = hn::MaxLanes(hn::CappedTag<std::int32_t, kPairStep>());
  constexpr int kRoom = (kLanes == kPairStep ? 16 : 8) * kLanes / Count;
  const int pairs = network.shape().pairs;
  int first = 0;
  const auto in_blocks_of = [&]<int Pairs>() HWY_ATTR {
    if constexpr (Pairs <= std::max(kRoom, kPairStep)) {
      for (; first + Pairs <= pairs; first += Pairs) {
        if (has_vnni()) {
          multiply_block<Count, Pairs, kMayHaveVnni>(network, weights, inputs, first, products);
          continue;
        }
        multiply_block<Count, Pairs, false>(network, weights, inputs, first, products);
      }
    }
  };
  in_blocks_of.template operator()<4 * kPairStep>();
  in_blocks_of.template operator()<2 * kPairStep>();
  in_blocks_of.template operator()<kPairStep>();
}

template <class Tag>
HWY_INLINE hn::Vec<Tag> output_terms(Tag d, hn::Vec<Tag> inputs, hn::Vec<Tag> weights) {
  return hn::ShiftRight<kOutputShift>(
      hn::Add(hn::Mul(inputs, weights), hn::Set(d, 1 << (kOutputShift - 1))));
}

// Output k, times kOutputScale.
HWY_INLINE std::int32_t output_sum(const Network& network, const HeadActivations& activations,
                                   int k) {
  const int count = network.layout().output_inputs;
  const std::int16_t* weights = &network.output_weights[k * count];
  const std::int16_t* inputs = &activations.sums[network.layout().first_output_input()];
#if HWY_TARGET == HWY_SCALAR
  const hn::CappedTag<std::int32_t, 1> wide;
  auto sum = hn::Zero(wide);
  for (int i = 0; i < count; ++i)
    sum = hn::Add(sum, output_terms(wide, hn::Set(wide, inputs[i]), hn::Set(wide, weights[i])));
#else
  // With weight = 128 × high + low, a term is input × high + round(input × low / 128), and each
  // factor there has 16 bits.
  constexpr hn::CappedTag<std::int16_t, kPairStep> narrow;
  constexpr hn::Repartition<std::int32_t, decltype(narrow)> wide;
  const auto low_bits = hn::Set(narrow, (1 << kOutputShift) - 1);
  auto sum = hn::Zero(wide);
  auto odd_sum = hn::Zero(wide);
  for (int i = 0; i < count; i += hn::MaxLanes(narrow)) {
    const auto input = hn::Load(narrow, inputs + i);
    const auto weight = hn::Load(narrow, weights + i);
    const auto rounded =
        hn::MulFixedPoint15(input, hn::ShiftLeft<15 - kOutputShift>(hn::And(weight, low_bits)));
    add_products<false>(wide, input, hn::ShiftRight<kOutputShift>(weight), sum, odd_sum);
    add_products<false>(wide, rounded, hn::Set(narrow, 1), sum, odd_sum);
  }
  sum = hn::RearrangeToOddPlusEven(sum, odd_sum);
#endif
  return network.output_bias[k] + hn::GetLane(hn::SumOfLanes(wide, sum));
}

HWY_INLINE void read_outputs(const Network& network, Activations& activations) {
  activations.outputs = {};
  for (int k = 0; k < network.layout().outputs; ++k) {
    activations.outputs[k] = static_cast<float>(output_sum(network, activations, k)) / kOutputScale;
  }
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
