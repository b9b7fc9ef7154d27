#include "nnue/published/layers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/runtime/vector_target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nnue/published/layers.cpp"
#include <hwy/foreach_target.h>
// Highway's own header must follow.
#include <hwy/highway.h>

#include "nnue/head-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kStrip = 16;  // outputs whose weights for two inputs fill a cache line
constexpr hn::CappedTag<std::int32_t, kStrip> kWide;
constexpr hn::RebindToFloat<decltype(kWide)> kFloats;
constexpr int kLanes = hn::MaxLanes(kWide);

// Writes whole numbers, and returns what 1 stands for. `count` is a multiple of kStrip.
float quantise(const float* HWY_RESTRICT values, int count, std::int16_t* HWY_RESTRICT whole) {
  constexpr float kLongest = 46'000;  // a little under the root of 2^31, for the rounding
  hn::Vec<decltype(kFloats)> squares[kStrip / kLanes];
  for (auto& sum : squares) sum = hn::Zero(kFloats);
  auto most = hn::Zero(kFloats);
  for (int first = 0; first < count; first += kStrip) {
    for (int v = 0; v < kStrip / kLanes; ++v) {
      const auto value = hn::LoadU(kFloats, values + first + v * kLanes);
      squares[v] = hn::Add(squares[v], hn::Mul(value, value));
      most = hn::Max(most, hn::Abs(value));
    }
  }
  float lanes[kStrip];
  for (int v = 0; v < kStrip / kLanes; ++v) hn::StoreU(squares[v], kFloats, lanes + v * kLanes);
  for (int half = kStrip / 2; half > 0; half /= 2) {
    for (int i = 0; i < half; ++i) lanes[i] += lanes[i + half];
  }
  const float unit = std::max({std::sqrt(lanes[0]) / kLongest,
                               hn::GetLane(hn::MaxOfLanes(kFloats, most)) / 32'000, 1e-18F});

  // Adding 1.5 × 2^23 rounds to a whole number, in the same way on every target.
  const auto shift = hn::Set(kFloats, 0x1.8p23F);
  const auto scale = hn::Set(kFloats, 1 / unit);
  const hn::Rebind<std::int16_t, decltype(kWide)> narrow;
  for (int i = 0; i < count; i += kLanes) {
    const auto rounded =
        hn::Sub(hn::Add(hn::Mul(hn::LoadU(kFloats, values + i), scale), shift), shift);
    hn::StoreU(hn::DemoteTo(narrow, hn::ConvertTo(kWide, rounded)), narrow, whole + i);
  }
  return unit;
}

// One cell's part in one tap.
struct Contribution {
  const std::int16_t* inputs;
  float unit;
  float* outputs;
};

// Adds `Cells` contributions to `Vectors` vectors of outputs from `first` on, whose sums stay in
// registers. Meanwhile it fetches a line for each two inputs from `coming` on.
template <int Cells, int Vectors, bool Vnni>
HWY_INLINE void add_tile(const Contribution* cells, const std::int16_t* tap, const float* units,
                         int inputs, int first, const std::int16_t* coming) {
  const std::int16_t* weights = tap + first / kStrip * kStrip * inputs + first % kStrip * 2;
  const auto offset = [&](int v) {
    return v * kLanes / kStrip * kStrip * inputs + v * kLanes % kStrip * 2;
  };
  hn::Vec<decltype(kWide)> sums[Cells * Vectors];
  // Targets that keep odd and even products apart put the odd ones here.
  [[maybe_unused]] hn::Vec<decltype(kWide)> odd_sums[Cells * Vectors];
#pragma GCC unroll 24
  for (int i = 0; i < Cells * Vectors; ++i) sums[i] = odd_sums[i] = hn::Zero(kWide);

  for (int i = 0; i < inputs; i += 2, weights += 2 * kStrip) {
    __builtin_prefetch(coming + i * kStrip, 0, 2);
#if HWY_TARGET == HWY_SCALAR
    for (int at = 0; at < Cells * Vectors; ++at) {
      const std::int16_t* x = cells[at / Vectors].inputs + i;
      const std::int16_t* w = weights + offset(at % Vectors);
      sums[at] = hn::Add(sums[at], hn::Set(kWide, x[0] * w[0] + x[1] * w[1]));
    }
#else
    constexpr hn::Repartition<std::int16_t, decltype(kWide)> narrow;
    hn::Vec<decltype(narrow)> block[Vectors];
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) block[v] = hn::Load(narrow, weights + offset(v));
#pragma GCC unroll 6
    for (int cell = 0; cell < Cells; ++cell) {
      std::int32_t two_inputs = 0;
      std::memcpy(&two_inputs, cells[cell].inputs + i, sizeof two_inputs);
      const auto repeated = hn::BitCast(narrow, hn::Set(kWide, two_inputs));
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v)
        add_products<Vnni>(kWide, repeated, block[v], sums[cell * Vectors + v],
                           odd_sums[cell * Vectors + v]);
    }
#endif
  }

#pragma GCC unroll 24
  for (int at = 0; at < Cells * Vectors; ++at) {
    const Contribution& cell = cells[at / Vectors];
    const int output = first + at % Vectors * kLanes;
#if HWY_TARGET != HWY_SCALAR
    sums[at] = hn::RearrangeToOddPlusEven(sums[at], odd_sums[at]);
#endif
    const auto product =
        hn::Mul(hn::Mul(hn::ConvertTo(kFloats, sums[at]), hn::Load(kFloats, units + output)),
                hn::Set(kFloats, cell.unit));
    hn::Store(hn::Add(hn::Load(kFloats, cell.outputs + output), product), kFloats,
              cell.outputs + output);
  }
}

// A tap reaches 36, 42 or 49 cells: tiles of six, and perhaps one over.
template <int Vectors, bool Vnni>
HWY_NOINLINE void add_tap(const Convolution& layer, int tap, std::span<const Contribution> cells) {
  constexpr std::size_t kTile = 6;
  constexpr int kOutputs = Vectors * kLanes;
  const std::int16_t* weights = &layer.weights[tap * layer.outputs * layer.inputs];
  const float* units = &layer.units[tap * layer.outputs];
  for (int first = 0; first < layer.outputs; first += kOutputs) {
    std::size_t done = 0;
    for (int strip = 0; done + kTile <= cells.size();
         done += kTile, strip = std::min(strip + kStrip, std::max(kOutputs - kStrip, 0))) {
      add_tile<kTile, Vectors, Vnni>(&cells[done], weights, units, layer.inputs, first,
                                     weights + (first + kOutputs + strip) * layer.inputs);
    }
    for (; done < cells.size(); ++done)
      add_tile<1, Vectors, Vnni>(&cells[done], weights, units, layer.inputs, first, weights);
  }
}

template <bool Vnni>
void add_tap(const Convolution& layer, int tap, std::span<const Contribution> cells) {
  if constexpr (kLanes == kStrip) {
    if (layer.outputs % (4 * kLanes) == 0) return add_tap<4, Vnni>(layer, tap, cells);
  }
  add_tap<2, Vnni>(layer, tap, cells);
}

void convolve(const Convolution& layer, const Planes& in, Planes& out) {
  thread_local AlignedVector<std::int16_t> whole;
  whole.resize(kCells * layer.inputs);
  std::array<float, kCells> units{};
  for (int cell = 0; cell < kCells; ++cell)
    units[cell] = quantise(&in[cell * layer.inputs], layer.inputs, &whole[cell * layer.inputs]);

  out.assign(kCells * layer.outputs, 0.0F);
  std::array<Contribution, kCells> cells{};
  for (int tap = 0; tap < layer.side * layer.side; ++tap) {
    const int down = tap / layer.side - layer.side / 2;
    const int right = tap % layer.side - layer.side / 2;
    std::size_t count = 0;  // the padding adds nothing, and is passed over
    for (int row = std::max(-down, 0); row < std::min(kRows - down, kRows); ++row) {
      for (int column = std::max(-right, 0); column < std::min(kColumns - right, kColumns);
           ++column) {
        const int source = (row + down) * kColumns + column + right;
        cells[count++] = {&whole[source * layer.inputs], units[source],
                          &out[(row * kColumns + column) * layer.outputs]};
      }
    }
    has_vnni() ? add_tap<kMayHaveVnni>(layer, tap, std::span(cells).first(count))
               : add_tap<false>(layer, tap, std::span(cells).first(count));
  }
}

void normalise(const GroupNorm& norm, Planes& planes, const Planes* skipped) {
  const std::size_t width = planes.size() / kCells;
  const std::size_t group = norm.scales.size() / norm.groups;
  thread_local std::vector<float> room;
  room.assign(3 * width, 0.0F);
  float* HWY_RESTRICT means = room.data();
  float* HWY_RESTRICT factors = means + width;
  float* HWY_RESTRICT shifts = factors + width;
  // From each channel's sum to its group's mean.
  const auto average = [&](float* sums) {
    for (float* first = sums; first < sums + norm.scales.size(); first += group)
      std::fill_n(first, group,
                  std::accumulate(first, first + group, 0.0F) / static_cast<float>(group * kCells));
  };
  for (const float* cell = planes.data(); cell < planes.data() + planes.size(); cell += width) {
    for (std::size_t i = 0; i < width; ++i) means[i] += cell[i];
  }
  average(means);
  for (const float* cell = planes.data(); cell < planes.data() + planes.size(); cell += width) {
    for (std::size_t i = 0; i < width; ++i)
      factors[i] += (cell[i] - means[i]) * (cell[i] - means[i]);
  }
  average(factors);
  for (std::size_t i = 0; i < norm.scales.size(); ++i) {
    factors[i] = norm.scales[i] / std::sqrt(factors[i] + norm.epsilon);
    shifts[i] = norm.shifts[i];
  }
  for (std::size_t first = 0; first < planes.size(); first += width) {
    for (std::size_t i = 0; i < width; i += kLanes) {
      auto value = hn::Add(
          hn::Mul(hn::Sub(hn::Load(kFloats, &planes[first + i]), hn::LoadU(kFloats, means + i)),
                  hn::LoadU(kFloats, factors + i)),
          hn::LoadU(kFloats, shifts + i));
      if (skipped != nullptr) value = hn::Add(value, hn::Load(kFloats, &(*skipped)[first + i]));
      hn::Store(hn::Max(value, hn::Zero(kFloats)), kFloats, &planes[first + i]);
    }
  }
}

HWY_INLINE void add_scaled(float* HWY_RESTRICT sum, const float* HWY_RESTRICT row, float factor,
                           std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) sum[i] += factor * row[i];
}

void add_scaled_row(std::span<float> sum, const float* row, float factor) {
  add_scaled(sum.data(), row, factor, sum.size());
}

void weigh(const Dense& layer, std::span<const float> in, std::span<float> out) {
  std::ranges::copy(layer.biases, out.begin());
  const std::size_t count = layer.biases.size();
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (in[i] > 0) add_scaled(out.data(), &layer.weights[i * count], in[i], count);
  }
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {

HWY_EXPORT(quantise);
HWY_EXPORT(convolve);
HWY_EXPORT(normalise);
HWY_EXPORT(add_scaled_row);
HWY_EXPORT(weigh);

Convolution::Convolution(std::span<const float> given, int its_outputs, int its_inputs,
                         int its_side)
    : outputs(padded(its_outputs)),
      inputs(padded(its_inputs)),
      side(its_side),
      // The room to spare is for what the last tiles fetch ahead.
      weights((side * side * outputs + 2 * kChannelBlock) * inputs),
      units(side * side * outputs) {
  std::vector<float> row(inputs);
  std::vector<std::int16_t> whole(inputs);
  for (int tap = 0; tap < side * side; ++tap) {
    for (int output = 0; output < its_outputs; ++output) {
      for (int input = 0; input < its_inputs; ++input)
        row[input] = given[(output * its_inputs + input) * side * side + tap];
      units[tap * outputs + output] = DROP7_DISPATCH(quantise)(row.data(), inputs, whole.data());
      std::int16_t* strip = &weights[(tap * outputs + output / 16 * 16) * inputs];
      for (int input = 0; input < inputs; ++input)
        strip[input / 2 * 32 + output % 16 * 2 + input % 2] = whole[input];
    }
  }
}

void Convolution::apply(const Planes& in, Planes& out) const {
  DROP7_DISPATCH(convolve)(*this, in, out);
}

void GroupNorm::apply(Planes& planes, const Planes* skipped) const {
  DROP7_DISPATCH(normalise)(*this, planes, skipped);
}

Dense::Dense(std::span<const float> given, std::span<const float> its_biases)
    : weights(given.size()), biases(its_biases.begin(), its_biases.end()) {
  const std::size_t inputs = given.size() / biases.size();
  for (std::size_t i = 0; i < given.size(); ++i)
    weights[i % inputs * biases.size() + i / inputs] = given[i];
}

void Dense::apply(std::span<const float> in, std::span<float> out) const {
  DROP7_DISPATCH(weigh)(*this, in, out);
}

void add_row(std::span<float> sum, const float* row, float factor) {
  DROP7_DISPATCH(add_scaled_row)(sum, row, factor);
}

}  // namespace drop7
#endif
