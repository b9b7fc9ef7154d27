#include "train/value/line_kernels.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/runtime/vector_target.h"
#include "train/network/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/value/line_kernels.cpp"
#include <hwy/foreach_target.h>
// Highway's own header must follow.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kChannelStep / 2>;
using Words = hn::RebindToUnsigned<Floats>;
using Vector = hn::Vec<Floats>;
constexpr int kLanes = hn::MaxLanes(Floats());
constexpr Floats d;
constexpr Words words;
constexpr float kPerStep = 1.0F / kActivationScale;

HWY_INLINE Vector load_integers(const std::int16_t* from) {
  const auto narrow = hn::Load(hn::Rebind<std::int16_t, Floats>(), from);
  return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<Floats>(), narrow));
}

HWY_INLINE Vector add_product(Vector sum, Vector a, Vector b) {
  return hn::Add(sum, hn::Mul(a, b));
}

// One family's way back, for a vector of channels at a time.
template <class Family>
struct BackThroughLines {
  static constexpr int kLines = Family::kLines;

  const Family family;
  const int width;
  const ValueActivations& activations;
  const float* mix_weights;
  float* mix_gradient;

  // The slopes in both units of each line's product. The first of equal maxima takes the slope.
  HWY_INLINE void through_pools(int channel, const float* accumulator_slopes,
                                Vector (&slopes)[2][kLines + 1]) const {
    const int products = family.channels / 2;
    const auto if_live = [](Vector unit, Vector slope) HWY_ATTR {
      return hn::IfThenElseZero(
          hn::And(hn::Gt(unit, hn::Zero(d)), hn::Lt(unit, hn::Set(d, kMostUnit))), slope);
    };
    for (int half = 0; half < 2; ++half) {
      const float* pooled = accumulator_slopes + half * width + family.first_channel + channel;
      const Vector in_sum = hn::Mul(hn::LoadU(d, pooled), hn::Set(d, kPerStep));
      Vector in_most = hn::Mul(hn::LoadU(d, pooled + products), hn::Set(d, 2 * kPerStep));
      Vector a[Family::kPerHalf];
      Vector b[Family::kPerHalf];
      Vector most = hn::Zero(d);
#pragma GCC unroll 7
      for (int i = 0; i < Family::kPerHalf; ++i) {
        const std::int16_t* unit = &activations.units[family.at(half * Family::kPerHalf + i)];
        a[i] = load_integers(unit + channel);
        b[i] = load_integers(unit + products + channel);
        most = hn::Max(most, hn::Mul(a[i], b[i]));
      }
#pragma GCC unroll 7
      for (int i = 0; i < Family::kPerHalf; ++i) {
        const auto is_most = hn::Eq(hn::Mul(a[i], b[i]), most);
        const Vector slope = hn::Add(in_sum, hn::IfThenElseZero(is_most, in_most));
        in_most = hn::IfThenZeroElse(is_most, in_most);
        slopes[0][half * Family::kPerHalf + i] = if_live(a[i], hn::Mul(slope, b[i]));
        slopes[1][half * Family::kPerHalf + i] = if_live(b[i], hn::Mul(slope, a[i]));
      }
    }
  }

  // From the slopes in the units to those in the lines.
  HWY_INLINE void through_mixing(int channel, const Vector* in_units, Vector* in_lines) const {
    const int at = family.first_channel + channel;
    const auto weight = [&](int input)
                            HWY_ATTR { return hn::LoadU(d, mix_weights + input * width + at); };
    const auto add_gradient = [&](int input, Vector in_steps) HWY_ATTR {
      float* gradient = mix_gradient + input * width + at;
      hn::StoreU(add_product(hn::LoadU(d, gradient), in_steps, hn::Set(d, kPerStep)), d, gradient);
    };
    Vector lines[kLines + 1];
    Vector total = hn::Zero(d);
    Vector in_common = hn::Zero(d);
#pragma GCC unroll 15
    for (int line = 0; line <= kLines; ++line) {
      lines[line] = load_integers(&activations.lines[family.at(line) + channel]);
      if (line == Family::kShared) break;
      total = hn::Add(total, lines[line]);
      in_common = hn::Add(in_common, in_units[line]);
    }
    const Vector in_quarter = hn::Mul(in_common, hn::Set(d, 0.25F));
    add_gradient(kMixTotal, hn::Mul(in_quarter, total));
    add_gradient(kMixShared, hn::Mul(in_common, lines[Family::kShared]));

    const Vector by_total = hn::Mul(in_quarter, weight(kMixTotal));
    const Vector by_shared = hn::Mul(in_common, weight(kMixShared));
#pragma GCC unroll 15
    for (int line = 0; line <= kLines; ++line) {
      const Vector free =
          hn::Min(hn::Max(lines[line], hn::Set(d, -kFreeRange)), hn::Set(d, kFreeRange));
      in_lines[line] = add_product(line == Family::kShared ? by_shared : by_total,
                                   hn::Sub(lines[line], free), hn::Set(d, kRangePenalty));
    }
#pragma GCC unroll 4
    for (int input = 0; input < kMixTotal; ++input) {
      const Vector factor = weight(input);
      Vector gradient = hn::Zero(d);
#pragma GCC unroll 14
      for (int line = 0; line < kLines; ++line) {
        const int source = input == kMixOwn ? line : Family::near(line, input - kMixNear);
        if (source == kNoLine) continue;
        in_lines[source] = add_product(in_lines[source], in_units[line], factor);
        gradient = add_product(gradient, in_units[line], lines[source]);
      }
      add_gradient(input, gradient);
    }
  }

  HWY_INLINE void run(const float* accumulator_slopes, PackedSlopes* packed) const {
    const auto rounded = [](Vector slope) HWY_ATTR {
      return hn::Add(hn::BitCast(words, slope), hn::Set(words, 0x8000));
    };
    const int products = family.channels / 2;
    for (int channel = 0; channel < products; channel += kLanes) {
      Vector in_units[2][kLines + 1];
      Vector in_lines[2][kLines + 1];
      through_pools(channel, accumulator_slopes, in_units);
      for (int part = 0; part < 2; ++part) {
        through_mixing(part * products + channel, in_units[part], in_lines[part]);
      }
#pragma GCC unroll 15
      for (int line = 0; line <= kLines; ++line) {
        hn::StoreU(hn::Or(hn::And(rounded(in_lines[0][line]), hn::Set(words, 0xffff0000)),
                          hn::ShiftRight<16>(rounded(in_lines[1][line]))),
                   words, packed + family.at(line) / 2 + channel);
      }
    }
  }
};

void backpropagate_line_sample(const NetworkWeights& weights, const ValueActivations& activations,
                               const float* accumulator_slopes, float* head_gradient,
                               PackedSlopes* line_slopes) {
  const int width = weights.layout().shape.width;
  const int at = weights.layout().mix_weights(0);
  const LineLayout layout(width);
  const auto through = [&]<class Family>(const Family& family) HWY_ATTR {
    BackThroughLines<Family>{family, width, activations, &weights.head()[at], head_gradient + at}
        .run(accumulator_slopes, line_slopes);
  };
  through(layout.columns);
  through(layout.rows);
}

// Adds `count` lines' slopes, in order, to a family's part of a gradient.
template <int Count>
HWY_INLINE void add_slopes(const std::array<const PackedSlopes*, Count>& lines, int products,
                           float* sum) {
  for (int channel = 0; channel < products; channel += kLanes) {
    Vector first = hn::LoadU(d, sum + channel);
    Vector second = hn::LoadU(d, sum + products + channel);
    for (const PackedSlopes* line : lines) {
      const auto both = hn::LoadU(words, line + channel);
      first = hn::Add(first, hn::BitCast(d, hn::And(both, hn::Set(words, 0xffff0000))));
      second = hn::Add(second, hn::BitCast(d, hn::ShiftLeft<16>(both)));
    }
    hn::StoreU(first, d, sum + channel);
    hn::StoreU(second, d, sum + products + channel);
  }
}

void sum_slopes_of_uses(const PackedSlopes* batch_slopes, int width,
                        std::span<const std::uint32_t> uses, float* sum) {
  const LineLayout layout(width);
  const auto slopes_of = [&](std::uint32_t use) HWY_ATTR {
    const PackedSlopes* sample = batch_slopes + (use >> 8) * (layout.size() / 2);
    return std::pair(sample + layout.columns.at(use >> 4 & 15) / 2,
                     sample + layout.rows.at(use & 15) / 2);
  };
  std::size_t fetched = 0;
  const auto add = [&]<int Count>(std::size_t first) HWY_ATTR {
    constexpr std::size_t kAhead = 12;
    for (; fetched < std::min(first + kAhead, uses.size()); ++fetched) {
      const auto [column, row] = slopes_of(uses[fetched]);
      for (int i = 0; i < layout.columns.channels / 2; i += 16) __builtin_prefetch(column + i);
      for (int i = 0; i < layout.rows.channels / 2; i += 16) __builtin_prefetch(row + i);
    }
    std::array<const PackedSlopes*, Count> columns;
    std::array<const PackedSlopes*, Count> rows;
    for (int i = 0; i < Count; ++i) std::tie(columns[i], rows[i]) = slopes_of(uses[first + i]);
    add_slopes<Count>(columns, layout.columns.channels / 2, sum);
    add_slopes<Count>(rows, layout.rows.channels / 2, sum + layout.rows.first_channel);
  };
  std::fill_n(sum, width, 0.0F);
  std::size_t i = 0;
  for (; i + 4 <= uses.size(); i += 4) add.template operator()<4>(i);
  for (; i < uses.size(); ++i) add.template operator()<1>(i);
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {

HWY_EXPORT(backpropagate_line_sample);
HWY_EXPORT(sum_slopes_of_uses);

void backpropagate_lines(const NetworkWeights& weights, const ValueActivations& activations,
                         const float* accumulator_slopes, float* head_gradient,
                         PackedSlopes* line_slopes) {
  const auto kernel = DROP7_DISPATCH(backpropagate_line_sample);
  kernel(weights, activations, accumulator_slopes, head_gradient, line_slopes);
}

void sum_line_slopes(const PackedSlopes* batch_slopes, int width,
                     std::span<const std::uint32_t> uses, float* sum) {
  DROP7_DISPATCH(sum_slopes_of_uses)(batch_slopes, width, uses, sum);
}

}  // namespace drop7
#endif
