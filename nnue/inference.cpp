#include "nnue/inference.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nnue/inference.cpp"
#include <hwy/foreach_target.h>
// Highway's own header must follow.
#include <hwy/highway.h>

#include "nnue/accumulator-inl.h"
#include "nnue/head-inl.h"
#include "nnue/lines-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

HWY_INLINE void copy_accumulators(const Network& network, const Accumulated& board,
                                  HeadActivations& out) {
  for (int side = 0; side < 2; ++side) {
    std::copy_n(board.accumulators[side].begin(), network.shape().width,
                out.accumulators[side].begin());
  }
}

void evaluate_batch(const Network& network, std::span<const Position> positions,
                    std::span<double> points) {
  constexpr std::size_t kTogether = 4;
  auto& recent_lines = RecentBoards<SummedLines>::of(network);
  auto& recent = RecentBoards<Accumulated>::of(network);
  std::array<HeadActivations, kTogether> boards;
  for (std::size_t first = 0, count = 0; first < positions.size(); first += count) {
    const std::size_t left = positions.size() - first;
    // A board alone waits for the weights.
    count = left == kTogether + 1 ? kTogether - 1 : std::min(kTogether, left);
    for (std::size_t i = 0; i < count; ++i) {
      const Position& position = positions[first + i];
      if (network.shape().by_lines) {
        pool_lines(network, sum_lines(network, position, recent_lines).lines, boards[i]);
      } else {
        copy_accumulators(network, accumulate<true>(network, position, recent), boards[i]);
      }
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
  auto& recent = RecentBoards<Accumulated>::of(network);
  if (network.shape().by_lines) {
    const SummedLines& board = sum_lines(network, position, RecentBoards<SummedLines>::of(network));
    activations.slots = board.slots;
    std::copy_n(board.lines.begin(), LineLayout(network.shape().width).size(),
                activations.lines.begin());
    pool_lines(network, board.lines, activations);
    run_hidden_layer<1>(network, &activations);
  } else if (network.shape().is_two_sided()) {
    const Accumulated& board = accumulate<true>(network, position, recent);
    activations.slots = board.slots;
    copy_accumulators(network, board, activations);
    run_hidden_layer<1>(network, &activations);
  } else {
    const Accumulated& board = accumulate<false>(network, position, recent);
    activations.slots = board.slots;
    std::fill_n(activations.slots.begin(), kSidedSlots, 0);
    activations.slots[kNextDiscSlot] = survival_feature::kNextDisc(position.next_disc - 1);
    run_one_sided_layer(network, board.accumulators, position.next_disc, activations);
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
  HWY_DYNAMIC_DISPATCH(evaluate_batch)(network, positions, points);
}

void trace(const Network& network, const Position& position, Activations& activations) {
  HWY_DYNAMIC_DISPATCH(trace_one)(network, position, activations);
}

}  // namespace drop7
#endif
