#include "train/network/kernels.h"

#include <algorithm>
#include <cmath>

#include "base/runtime/vector_target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/network/kernels.cpp"
#include <hwy/foreach_target.h>
// Highway's own header must follow.
#include <hwy/highway.h>

#include "train/network/layers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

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

void add_chosen_rows(const std::int16_t* first, const std::int16_t* rows,
                     std::span<const std::uint16_t> chosen, std::span<std::int16_t> sum) {
  constexpr hn::CappedTag<std::int16_t, kWidthStep> d;
  constexpr int kStep = hn::MaxLanes(d);
  constexpr int kVectors = std::min(8, kWidthStep / kStep);
  const auto most = hn::Set(d, kMostRowWeight);
  for (std::size_t at = 0; at < sum.size(); at += std::size_t{kVectors} * kStep) {
    hn::Vec<decltype(d)> sums[kVectors];
    for (int v = 0; v < kVectors; ++v) sums[v] = hn::Load(d, first + at + v * kStep);
    for (const std::size_t index : chosen) {
      const std::int16_t* from = rows + index * sum.size() + at;
      for (int v = 0; v < kVectors; ++v)
        sums[v] = hn::SaturatedAdd(sums[v], hn::Load(d, from + v * kStep));
    }
    for (int v = 0; v < kVectors; ++v)
      hn::Store(hn::Min(hn::Max(sums[v], hn::Neg(most)), most), d, sum.data() + at + v * kStep);
  }
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {

HWY_EXPORT(sum_chosen);
HWY_EXPORT(step_weights);
HWY_EXPORT(round_weights);
HWY_EXPORT(add_chosen_rows);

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

void add_rows(const std::int16_t* first, const std::int16_t* rows,
              std::span<const std::uint16_t> chosen, std::span<std::int16_t> sum) {
  DROP7_DISPATCH(add_chosen_rows)(first, rows, chosen, sum);
}

}  // namespace drop7
#endif
