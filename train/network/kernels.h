#pragma once

// The network trainers' inner loops. Each works element by element, in one order and without fused
// multiply-add, so every vector target gives the same bits.

#include <cstdint>
#include <span>

#include "nnue/network.h"
#include "train/network/weights.h"

namespace drop7 {

constexpr float kFirstMomentDecay = 0.9F;
constexpr float kSecondMomentDecay = 0.999F;

// A sum of rows pays a penalty, with this slope for each step, beyond half of its range. Nothing
// else stops a clipped unit from drifting outward until its sum wraps.
constexpr int kFreeRange = 1 << 14;
constexpr float kRangePenalty = 0.01F / kActivationScale;

// The sum, in order, of the chosen vectors of `width` floats.
void sum_vectors(const float* vectors, int width, std::span<const std::uint32_t> chosen,
                 float* sum);

struct AdamState {
  float* weights;
  float* first_moments;
  float* second_moments;
};
// Each weight is multiplied by `kept` before its step.
void adam_step(const AdamState& state, const float* gradient, int count, float step_size,
               float kept);

// Holds a row's weights within their limit, and rounds them into `row`.
void round_row(float* weights, std::span<std::int16_t> row);

// Adds the chosen of `rows` to `first`, and holds the sum within a row's limit.
void add_rows(const std::int16_t* first, const std::int16_t* rows,
              std::span<const std::uint16_t> chosen, std::span<std::int16_t> sum);

}  // namespace drop7
