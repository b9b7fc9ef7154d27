#include "nnue/inference.h"

#include "base/runtime/vector_target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nnue/inference.cpp"
#include <hwy/foreach_target.h>
// Highway's own header must follow.
#include <hwy/highway.h>

#include "nnue/head-inl.h"
#include "nnue/lines-inl.h"
#include "nnue/survival_features-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

// The survival network's accumulator. The lanes are unsigned, whose wrapping is defined.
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

void evaluate_batch(const Network& network, std::span<const Position> positions,
                    std::span<double> points) {
  constexpr std::size_t kTogether = 4;
  RecentBoards& recent = RecentBoards::of(network);
  std::array<HeadActivations, kTogether> boards;
  for (std::size_t first = 0, count = 0; first < positions.size(); first += count) {
    const std::size_t left = positions.size() - first;
    // A board alone waits for the weights.
    count = left == kTogether + 1 ? kTogether - 1 : std::min(kTogether, left);
    for (std::size_t i = 0; i < count; ++i) {
      pool_lines(network, sum_lines(network, positions[first + i], recent).lines, boards[i]);
    }
    switch (count) {
      case 1: run_hidden_layer<1>(network, boards.data()); break;
      case 2: run_hidden_layer<2>(network, boards.data()); break;
      case 3: run_hidden_layer<3>(network, boards.data()); break;
      default: run_hidden_layer<kTogether>(network, boards.data());
    }
    for (std::size_t i = 0; i < count; ++i) {
      points[first + i] = output_sum(network, boards[i], 0) * (kPointsPerUnit / kOutputScale);
    }
  }
}

void trace_one(const Network& network, const Position& position, Activations& activations) {
  if (network.shape().is_two_sided()) {
    const SummedLines& board = sum_lines(network, position, RecentBoards::of(network));
    activations.slots = board.slots;
    std::copy_n(board.lines.begin(), LineLayout(network.shape().width).size(),
                activations.lines.begin());
    pool_lines(network, board.lines, activations);
    run_hidden_layer<1>(network, &activations);
  } else {
    read_survival_features(position, activations.slots);
    sum_survival_rows(network, activations);
    run_one_sided_layer(network, activations);
  }
  activations.outputs = {};
  for (int k = 0; k < network.shape().outputs(); ++k) {
    activations.outputs[k] = static_cast<float>(output_sum(network, activations, k)) / kOutputScale;
  }
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {

HWY_EXPORT(evaluate_batch);
HWY_EXPORT(trace_one);

void evaluate(const Network& network, std::span<const Position> positions,
              std::span<double> points) {
  DROP7_DISPATCH(evaluate_batch)(network, positions, points);
}

void trace(const Network& network, const Position& position, Activations& activations) {
  DROP7_DISPATCH(trace_one)(network, position, activations);
}

}  // namespace drop7
#endif
