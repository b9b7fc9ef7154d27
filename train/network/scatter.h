#pragma once

#include <cmath>

#include "drop7/random.h"
#include "nnue/network.h"

namespace drop7 {

// Gives a network small random weights, from which training can start.
class Scatter {
 public:
  Scatter(Network& network, std::uint32_t seed) : network_(network), random_(seed) {}

  void within(std::span<std::int16_t> weights, double reach) {
    const auto most = static_cast<int>(reach);
    for (auto& weight : weights)
      weight =
          static_cast<std::int16_t>(static_cast<int>(below(2 * most + 1, random_.next())) - most);
  }

  // For common kinds only: a rare feature is better left at 0 until it is seen.
  template <std::size_t Digits>
  void rows(const FeatureKind<Digits>& kind) {
    for (int f = kind.first; f < kind.end(); ++f) within(network_.row(f), 0.02 * kActivationScale);
  }

  void hidden(std::span<std::int16_t> weights) {
    within(weights, kHiddenScale / std::sqrt(network_.shape().width));
  }

  // Output k's weights on the hidden units.
  void output(int k, double size) {
    const int pairs = network_.shape().pairs;
    const int first = (k + 1) * network_.layout().output_inputs - pairs;
    within(std::span(network_.output_weights).subspan(first, pairs),
           size * kOutputWeightScale / std::sqrt(pairs));
  }

 private:
  Network& network_;
  Mulberry32 random_;
};

}  // namespace drop7
