#pragma once

// The trainer's inner loops for a value network's lines. As in train/network/kernels.h, every
// vector target gives the same bits.

#include <cstdint>
#include <span>

#include "nnue/value/network.h"
#include "train/network/weights.h"

namespace drop7 {

// A sample has a slope for each of its LineNumbers. They are kept short, since each is read some
// fifteen times from beyond the cache: a word holds the upper 16 bits of a float for a channel in
// the family's first half, and below those the same for the matching channel in its second.
using PackedSlopes = std::uint32_t;

// Goes on from backpropagate_value(). Adds to the mixing weights' gradient, and writes the sample's
// slopes.
void backpropagate_lines(const NetworkWeights& weights, const ValueActivations& activations,
                         const float* accumulator_slopes, float* head_gradient,
                         PackedSlopes* line_slopes);

// That a sample of the batch added a row to these lines.
constexpr std::uint32_t line_use(int sample, LinePair lines) {
  return sample << 8 | lines.column << 4 | lines.row;
}

// A row's gradient: the sum, in order, of the slopes for its uses.
void sum_line_slopes(const PackedSlopes* batch_slopes, int width,
                     std::span<const std::uint32_t> uses, float* sum);

}  // namespace drop7
