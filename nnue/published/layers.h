// The layers of the published networks. Every vector target gives the same bits: products in a
// convolution are whole numbers, and all else adds floats in one order.
#pragma once

#include <span>
#include <vector>

#include "drop7/board.h"
#include "nnue/large_array.h"

namespace drop7 {

// Channels are stored in multiples of this, with zeros to spare.
constexpr int kChannelBlock = 32;
constexpr int padded(int channels) {
  return (channels + kChannelBlock - 1) / kChannelBlock * kChannelBlock;
}

// Cell by cell in text order, and within a cell by channel.
using Planes = AlignedVector<float>;

// 1 × 1 or 3 × 3, in 16-bit numbers. Each cell's inputs, and each output's weights for one tap, are
// scaled to the greatest length whose products cannot overflow 32 bits. That rounds them to about a
// ten-thousandth, and takes half the instructions and half the memory of floats.
struct Convolution {
  // `given` is [output][input][row][column].
  Convolution(std::span<const float> given, int outputs, int inputs, int side);

  void apply(const Planes& in, Planes& out) const;

  int outputs;  // padded, as are the inputs
  int inputs;
  int side;
  AlignedVector<std::int16_t> weights;  // [tap][output / 16][input / 2][output % 16][input % 2]
  AlignedVector<float> units;           // [tap][output]: what a weight of 1 stands for
};

// A group norm, then any skip connection, then ReLU.
struct GroupNorm {
  void apply(Planes& planes, const Planes* skipped = nullptr) const;

  std::vector<float> scales;
  std::vector<float> shifts;
  int groups;
  float epsilon;
};

struct Dense {
  // `given` is [output][input].
  Dense(std::span<const float> given, std::span<const float> its_biases);

  // An input that is not above 0 counts as 0, which is the ReLU of the layer before.
  void apply(std::span<const float> in, std::span<float> out) const;

  AlignedVector<float> weights;  // [input][output]
  std::vector<float> biases;
};

// Adds `factor` times a row to `sum`.
void add_row(std::span<float> sum, const float* row, float factor = 1);

}  // namespace drop7
