#pragma once

// The lines of nnue/value/lines.h as they are described, in doubles. A weight of 1 is 1.0.

#include <array>
#include <span>
#include <vector>

#include "nnue/value/network.h"

namespace drop7 {

// Laid out as LineLayout says. They are exact, but do not wrap.
std::vector<double> plain_lines(const ValueNetwork& network, const Position& position);

struct PlainProduct {
  std::array<double, 2> sum{};  // in each half's accumulator
  std::array<double, 2> most{};
  double clearance = 1;  // the least distance of a unit from its clipping, or a maximum from a tie
};

// The product of `channel`, which is in the first half of its family. With `rounded`, each step
// rounds as the integer pass does.
PlainProduct plain_product(int width, std::span<const double> lines,
                           std::span<const double> mix_weights, int channel, bool rounded);

// Each channel that plain_product takes, and the one that it is multiplied with.
std::vector<std::array<int, 2>> product_channels(int width);

}  // namespace drop7
