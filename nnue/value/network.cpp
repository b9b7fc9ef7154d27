#include "nnue/value/network.h"

#include <algorithm>

#include "base/runtime/vector_target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nnue/value/network.cpp"
#include <hwy/foreach_target.h>
// Highway's own header must follow.
#include <hwy/highway.h>

#include "nnue/head-inl.h"
#include "nnue/value/lines-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

// Goes on from the accumulators of `Count` boards to their sums, differences and hidden units.
template <int Count>
HWY_NOINLINE void run_hidden_layer(const ValueNetwork& network, HeadActivations* boards) {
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

  alignas(64) std::array<Products, Count> even;
  alignas(64) std::array<Products, Count> odd;
  multiply<Count>(
      network, network.sum_weights.data(), [&](int n) { return boards[n].sums.data(); },
      even.data());
  multiply<Count>(
      network, network.difference_weights.data(),
      [&](int n) { return boards[n].differences.data(); }, odd.data());
  const hn::CappedTag<std::int32_t, kPairStep> wide;
  const hn::Rebind<std::int16_t, decltype(wide)> narrow;
  for (int j = 0; j < shape.pairs; j += static_cast<int>(hn::Lanes(wide))) {
    const auto bias = hn::LoadU(wide, &network.hidden_bias[j]);
    for (int n = 0; n < Count; ++n) {
      // This rounds towards zero, so a mirror image gets exactly the opposite.
      const auto product = hn::LoadU(wide, &odd[n][j]);
      const auto lean = hn::ShiftRight<kHiddenShift>(hn::Add(
          product, hn::And(hn::BroadcastSignBit(product), hn::Set(wide, kHiddenScale - 1))));
      const auto centre = hn::Add(hn::ShiftRight<kHiddenShift>(hn::LoadU(wide, &even[n][j])), bias);
      const auto plus = hn::Add(centre, lean);
      const auto minus = hn::Sub(centre, lean);
      hn::Store(plus, wide, &boards[n].hidden[0][j]);
      hn::Store(minus, wide, &boards[n].hidden[1][j]);
      hn::Store(hn::DemoteTo(narrow, hn::Add(clipped(wide, plus), clipped(wide, minus))), narrow,
                &boards[n].sums[shape.width + j]);
    }
  }
}

void evaluate_batch(const ValueNetwork& network, std::span<const Position> positions,
                    std::span<double> points, std::span<double> errors) {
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
      if (errors.empty()) continue;
      errors[first + i] =
          error_of(output_sum(network, boards[i], kErrorOutput) * (1.0 / kOutputScale));
    }
  }
}

void trace_value_pass(const ValueNetwork& network, const Position& position,
                      ValueActivations& activations) {
  const SummedLines& board = sum_lines(network, position, RecentBoards::of(network));
  const auto end =
      std::copy_n(board.slots.begin(), network.slot_count(), activations.slots.begin());
  std::fill(end, activations.slots.end(), 0);
  std::copy_n(board.lines.begin(), LineLayout(network.shape().width).size(),
              activations.lines.begin());
  pool_lines(network, board.lines, activations);
  run_hidden_layer<1>(network, &activations);
  read_outputs(network, activations);
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {

HWY_EXPORT(evaluate_batch);
HWY_EXPORT(trace_value_pass);

const std::vector<FeatureGroup>& known_inputs() {
  static const std::vector<FeatureGroup> known = [] {
    std::vector<FeatureGroup> groups;
    groups.reserve(HWY_NAMESPACE::kInputReaders.size());
    for (const auto& reader : HWY_NAMESPACE::kInputReaders)
      groups.push_back(
          {reader.name, std::ranges::max(reader.kinds, {}, &AnyFeatureKind::end).end()});
    return groups;
  }();
  return known;
}

ValueNetwork::ValueNetwork(const NetworkShape& shape, const std::vector<std::string>& inputs)
    : Network(kKind, groups_with(inputs),
              {.shape = require_valid(shape),
               .sides = 2,
               .outputs = kValueOutputs + (shape.predicts_error ? 1 : 0),
               .output_inputs = shape.width + shape.pairs,
               .mix_inputs = kMixInputs}),
      difference_weights(sum_weights.size()),
      mix_weights(kMixInputs * shape.width),
      inputs_(placed_inputs(groups())) {}

std::vector<std::string> ValueNetwork::input_names() const {
  std::vector<std::string> names(inputs_.size());
  std::ranges::transform(std::span(groups()).subspan(1), names.begin(), &FeatureGroup::name);
  return names;
}

std::vector<AnyFeatureKind> ValueNetwork::feature_kinds() const {
  std::vector<AnyFeatureKind> kinds(feature::kAll.begin(), feature::kAll.end());
  for (const PlacedInput& input : inputs_) {
    for (AnyFeatureKind kind : HWY_NAMESPACE::kInputReaders[input.index].kinds) {
      kind.first += input.first_feature;
      if (kind.count != 0) kinds.push_back(kind);
    }
  }
  return kinds;
}

std::vector<HeadPart> ValueNetwork::head_parts() {
  std::vector<HeadPart> parts = Network::head_parts();
  parts.insert(parts.begin() + 1, {std::span(difference_weights), kHiddenScale,
                                   shape().most_hidden_weight(), HeadPart::kHidden});
  parts.push_back({std::span(mix_weights), kMixScale, kMostMixWeight, HeadPart::kMixing});
  return parts;
}

void evaluate(const ValueNetwork& network, std::span<const Position> positions,
              std::span<double> points, std::span<double> errors) {
  DROP7_DISPATCH(evaluate_batch)(network, positions, points, errors);
}

void trace_value(const ValueNetwork& network, const Position& position,
                 ValueActivations& activations) {
  DROP7_DISPATCH(trace_value_pass)(network, position, activations);
}

}  // namespace drop7
#endif
