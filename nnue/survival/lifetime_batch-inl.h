// The survival network's lifetime output for many positions. It gives what head-inl.h gives one at
// a time. Compiled once a target.

#if defined(DROP7_NNUE_SURVIVAL_LIFETIME_BATCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NNUE_SURVIVAL_LIFETIME_BATCH_INL_H
#undef DROP7_NNUE_SURVIVAL_LIFETIME_BATCH_INL_H
#else
#define DROP7_NNUE_SURVIVAL_LIFETIME_BATCH_INL_H
#endif

#include <hwy/highway.h>

#include "drop7/exponential.h"
#include "nnue/head-inl.h"
#include "nnue/survival/network.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

class LifetimeBatch {
 public:
  explicit LifetimeBatch(const SurvivalNetwork& network) : network_(network) {}

  // The accumulator is the sum of `a` and `b`. `moves_left` is written by the end of finish().
  HWY_INLINE void add(const std::int16_t* a, const std::int16_t* b, double& moves_left) {
    const hn::CappedTag<std::int16_t, 32> d;
    const int width = network_.shape().width;
    std::int16_t* inputs = &inputs_[count_ * width];
    for (int first = 0; first < width; first += kWidthStep) {
      for (int step = 0; step < kWidthStep; step += hn::MaxLanes(d)) {
        const int i = first + step;
        hn::Store(clipped(d, wrapped_sum(d, a + i, b + i)), d, inputs + i);
      }
    }
    results_[count_] = &moves_left;
    if (++count_ == kCapacity) finish();
  }

  void finish() {
    const int width = network_.shape().width;
    const int padding = (kCapacity - count_) % kTogether;
    std::fill_n(inputs_.begin() + count_ * width, padding * width, 0);
    std::array<std::int32_t, kCapacity> sums{};
    for (int n = 0; n < count_; n += kTogether) run_head(&inputs_[n * width], &sums[n]);
    std::array<double, kCapacity> moves;
    for (int n = 0; n < kCapacity; ++n) {
      const std::int32_t held = std::clamp(sums[n], -kMostLogarithm, kMostLogarithm);
      moves[n] = bounded_exponential(held * (1.0 / kOutputScale)) - 1;
    }
    for (int n = 0; n < count_; ++n) *results_[n] = moves[n];
    count_ = 0;
  }

 private:
  static constexpr std::int32_t kMostLogarithm = kMostExponent * kOutputScale;
  static constexpr int kTogether = 4;
  static constexpr int kCapacity = 8 * kTogether;

  HWY_NOINLINE void run_head(const std::int16_t* inputs, std::int32_t* sums) const {
    const hn::CappedTag<std::int32_t, kPairStep> d;
    const hn::Rebind<std::int16_t, decltype(d)> narrow;
    const int pairs = network_.shape().pairs;
    const int width = network_.shape().width;
    const std::int16_t* weights = &network_.output_weights[kLifetimeOutput * pairs];
    hn::Vec<decltype(d)> totals[kTogether];
    for (auto& total : totals) total = hn::Zero(d);
    std::array<Products, kTogether> products;
    multiply<kTogether>(
        network_, network_.sum_weights.data(), [&](int n) { return inputs + n * width; },
        products.data());
    for (int j = 0; j < pairs; j += static_cast<int>(hn::Lanes(d))) {
      const auto bias = hn::LoadU(d, &network_.hidden_bias[j]);
      const auto weight = hn::PromoteTo(d, hn::LoadU(narrow, weights + j));
      for (int n = 0; n < kTogether; ++n) {
        const auto unit =
            clipped(d, hn::Add(hn::ShiftRight<kHiddenShift>(hn::LoadU(d, &products[n][j])), bias));
        totals[n] = hn::Add(totals[n], output_terms(d, unit, weight));
      }
    }
    for (int n = 0; n < kTogether; ++n) {
      sums[n] = network_.output_bias[kLifetimeOutput] + hn::GetLane(hn::SumOfLanes(d, totals[n]));
    }
  }

  alignas(64) std::array<std::int16_t, std::size_t{kCapacity} * kMostWidth> inputs_;
  std::array<double*, kCapacity> results_;
  const SurvivalNetwork& network_;
  int count_ = 0;
};

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
