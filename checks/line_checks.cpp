
#include <fmt/format.h>

#include <algorithm>

#include "checks/network_checks.h"
#include "checks/plain/network.h"
#include "drop7/random.h"

namespace drop7 {
namespace {

constexpr int kWidth = 128;

// Its weights are large enough that some units are clipped, at either end, and so coarse that
// mixing rounds nothing.
ValueNetwork lively_network() {
  ValueNetwork network({.width = kWidth, .pairs = kPairStep});
  Mulberry32 random(1);
  const auto scatter = [&](std::span<std::int16_t> weights, int most, int step) {
    for (auto& weight : weights)
      weight = (static_cast<int>(below(2 * most + 1, random.next())) - most) * step;
  };
  scatter(network.rows.span().subspan(kWidth), 12, 16);
  scatter(network.mix_weights, 3, kMixScale / 4);
  network.revise();
  return network;
}

// Returns how many products were far enough from their corners for a fair test.
int check_products(const WeightsOf<ValueNetwork>& weights, const Position& position,
                   const BackpropagateLines& run) {
  const LineLayout layout(kWidth);
  const ValueActivations activations = traced(trace_value, weights.network(), position);
  std::vector<float> pulls(std::size_t{2} * kWidth);
  for (std::size_t i = 0; i < pulls.size(); ++i) pulls[i] = static_cast<float>(i % 5) - 2.5F;
  std::vector<float> head(weights.layout().size());
  std::vector<PackedSlopes> packed(layout.size() / 2);
  run(weights, activations, pulls.data(), head.data(), packed.data());

  // Read back as the trainer does, the lines of both families side by side.
  std::array<std::array<float, kWidth>, RowLines::kShared + 1> slopes{};
  for (std::uint8_t line = 0; line <= RowLines::kShared; ++line) {
    const std::uint32_t use =
        line_use(0, {std::min<std::uint8_t>(line, ColumnLines::kShared), line});
    sum_line_slopes(packed.data(), kWidth, {&use, 1}, slopes[line].data());
  }

  std::vector<double> lines = plain_lines(weights.network(), position);
  const int first_mixing = weights.layout().mix_weights(0);
  std::vector<double> mixing(weights.head().begin() + first_mixing, weights.head().end());
  int checked = 0;
  for (const std::array<int, 2>& channels : product_channels(kWidth)) {
    const auto product = [&] { return plain_product(kWidth, lines, mixing, channels[0], false); };
    if (product().clearance < 1e-4) continue;
    ++checked;
    const auto loss = [&] {
      const PlainProduct pooled = product();
      double sum = 0;
      for (int half = 0; half < 2; ++half) {
        sum += pulls[half * kWidth + channels[0]] * pooled.sum[half] +
               pulls[half * kWidth + channels[1]] * pooled.most[half];
      }
      return sum;
    };
    for (const int channel : channels) {
      for (int at = channel; at < std::ssize(mixing); at += kWidth) {
        require_at(matches_differences(head[first_mixing + at], mixing[at], loss),
                   "a mixing weight's slope is wrong", position);
      }
      const auto check_lines = [&](const auto& family) {
        for (int line = 0; line <= family.kShared; ++line) {
          double& number = lines[family.at(line) + channel - family.first_channel];
          require_at(matches_differences(slopes[line][channel], number, loss),
                     "a line's slope is wrong", position);
        }
      };
      channel < layout.rows.first_channel ? check_lines(layout.columns) : check_lines(layout.rows);
    }
  }
  return checked;
}

}  // namespace

Check line_gradient_check(const BackpropagateLines& run) {
  return {"value: the lines' gradient against finite differences", [=] {
            const WeightsOf<ValueNetwork> weights(lively_network());
            int checked = 0;
            for (const Position& position : sample_positions(12)) {
              checked += check_products(weights, position, run);
            }
            require_that(checked != 0, "no product was clear of its corners");
            return fmt::format("every slope behind {} products", checked);
          }};
}

}  // namespace drop7
