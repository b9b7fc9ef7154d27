// What a forward pass computes. It is all integer, so every processor gives the same values; an
// accumulator that overflows wraps, alike everywhere.
#pragma once

#include <array>

#include "nnue/network.h"

namespace drop7 {

// Arrays are filled as far as the shape and the kind go.
struct HeadActivations {
  // The left half's, then the right's; not clipped.
  alignas(64) std::array<std::array<std::int16_t, kMostWidth>, 2> accumulators;
  alignas(64) std::array<std::int16_t, kMostWidth + kMostPairs> sums;  // the outputs' inputs
  alignas(64) std::array<std::int16_t, kMostWidth> differences;
  alignas(64) std::array<std::array<std::int32_t, kMostPairs>, 2> hidden;  // not clipped
};

struct Activations : HeadActivations {
  alignas(64) FeatureSlots slots;
  Outputs outputs;
};

}  // namespace drop7
