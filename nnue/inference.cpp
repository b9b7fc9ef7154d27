#include "nnue/inference.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nnue/inference.cpp"
#include <hwy/foreach_target.h>
// Highway's own header must follow.
#include <hwy/highway.h>

#include "nnue/accumulator-inl.h"
#include "nnue/head-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

void evaluate_batch(const Network& network, std::span<const Position> positions,
                    std::span<double> points) {
  RecentBoards& recent = recent_boards(network);
  Activations activations;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const Accumulated& board = accumulate<true>(network, positions[i], recent);
    run_hidden_layer(network, board.accumulators, activations);
    points[i] = output_sum(network, activations, 0) * (kPointsPerUnit / kOutputScale);
  }
}

void trace_one(const Network& network, const Position& position, Activations& activations) {
  RecentBoards& recent = recent_boards(network);
  if (network.shape().is_two_sided()) {
    const Accumulated& board = accumulate<true>(network, position, recent);
    activations.slots = board.slots;
    for (int side = 0; side < 2; ++side) {
      std::copy_n(board.accumulators[side].begin(), network.shape().width,
                  activations.accumulators[side].begin());
    }
    run_hidden_layer(network, board.accumulators, activations);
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
