#include "checks/network_checks.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "checks/leaf_checks.h"
#include "search/value/leaf.h"
#include "train/network/scatter.h"
#include "train/value/redesign.h"

namespace drop7::network_checks_test {
namespace {

bool passes(const Check& check) { return run_check(check).passed; }

ValueChecks::Trace trace_then(
    const std::function<void(const Position&, ValueActivations&)>& spoil) {
  return [=](const ValueNetwork& network, const Position& position, ValueActivations& activations) {
    trace_value(network, position, activations);
    spoil(position, activations);
  };
}

}  // namespace

TEST_CASE("each network check passes, and fails on a planted fault") {
  CHECK(passes(ValueChecks::features(trace_value, 100)));
  const ValueChecks::Trace loses_a_feature =
      trace_then([](const Position&, ValueActivations& activations) {
        *std::ranges::max_element(activations.slots) = 0;
      });
  CHECK_FALSE(passes(ValueChecks::features(loses_a_feature, 100)));

  const ValueChecks::Trace leans_left =
      trace_then([](const Position& position, ValueActivations& activations) {
        activations.outputs[0] += 0.01F * static_cast<float>(position.board.height(0));
      });
  for (const NetworkShape& shape : {NetworkShape{64, 16}, {128, 32}, {192, 48}, {256, 64}}) {
    const auto network = std::make_shared<ValueNetwork>(initial_value_network(shape, 7));
    CHECK(passes(ValueChecks::rounding(network, trace_value, 100)));
    CHECK_FALSE(passes(ValueChecks::rounding(network, leans_left, 100)));
    CHECK(passes(network_mirror_check(network, trace_value, 100)));
    CHECK_FALSE(passes(network_mirror_check(network, leans_left, 100)));
  }

  CHECK_FALSE(
      passes(ValueChecks::gradient(initial_value_network, trace_value,
                                   [](const NetworkWeights& weights, const Activations& activations,
                                      auto slopes, float* head, float* rows) {
                                     slopes[0] *= 1.1F;
                                     backpropagate_value(weights, activations, slopes, head, rows);
                                   })));
  CHECK(passes(line_gradient_check(backpropagate_lines)));
  CHECK_FALSE(
      passes(line_gradient_check([](const NetworkWeights& weights, const ValueActivations& traced,
                                    const float* slopes, float* head, PackedSlopes* lines) {
        ValueActivations activations = traced;
        for (std::int16_t& number : activations.lines)
          number = static_cast<std::int16_t>(number / 2);
        backpropagate_lines(weights, activations, slopes, head, lines);
      })));
  CHECK_FALSE(passes(
      line_gradient_check([](const NetworkWeights& weights, const ValueActivations& activations,
                             const float* slopes, float* head, PackedSlopes* lines) {
        backpropagate_lines(weights, activations, slopes, head, lines);
        std::fill_n(lines + LineLayout(128).rows.at(1) / 2, 16, 0);
      })));
  CHECK_FALSE(passes(network_training_check([](int threads) { return std::to_string(threads); })));
}

TEST_CASE("each input matches its plain reference, and counts in the lines of its place") {
  const ValueChecks::Trace misplaces = trace_then([](const Position&,
                                                     ValueActivations& activations) {
    std::swap(activations.slots[kBasicSlots], activations.slots[kBasicSlots + 8]);
    std::swap(activations.slots[kBasicSlots + kRows], activations.slots[kBasicSlots + kCellSlots]);
  });
  for (const std::string& input : input_names()) {
    CAPTURE(input);
    CHECK(passes(input_check(input, trace_value, 100)));
    CHECK_FALSE(passes(input_check(input, misplaces, 100)));
  }
  const auto network = std::make_shared<ValueNetwork>(
      redesigned(initial_value_network({128, 16}, 7), {128, 16}, input_names()));
  Scatter(*network, 1)
      .within(network->rows.span().subspan(std::size_t{128} * kBasicFeatureCount), 200);
  network->revise();
  CHECK(passes(ValueChecks::rounding(network, trace_value, 100)));
  CHECK(passes(network_mirror_check(network, trace_value, 100)));
}

TEST_CASE("weights at their limits give the same values on every target, in any batch") {
  for (const bool mixed : {false, true}) {
    const auto network = std::make_shared<ValueNetwork>(
        extreme_network({kMostWidth, kMostPairs}, mixed, input_names()));
    for (const Check& check :
         leaf_checks({std::make_shared<ValueLeaf>(network), {"extreme"}}, 20)) {
      CHECK(passes(check));
    }
    CHECK(passes(network_mirror_check(network, trace_value, 20)));
  }
}

}  // namespace drop7::network_checks_test
