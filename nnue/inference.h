#pragma once

// The network's forward pass. It is all integer, so every processor gives the same values; an
// accumulator that overflows wraps, alike everywhere. Safe to call from many threads.

#include <array>
#include <cstdint>
#include <span>

#include "drop7/position.h"
#include "nnue/network.h"

namespace drop7 {

// A value network's points to come from each position. Fastest when similar boards are neighbours,
// within a call or from one call to the next: a thread updates the accumulators of a board that it
// saw lately.
void evaluate(const Network& network, std::span<const Position> positions,
              std::span<double> points);

// A number for each channel of each line, as LineLayout lays them out.
using LineNumbers = std::array<std::int16_t, LineLayout(kMostWidth).size()>;

// Arrays are filled as far as the shape goes.
struct HeadActivations {
  // The left half's, then the right's; not clipped.
  alignas(64) std::array<std::array<std::int16_t, kMostWidth>, 2> accumulators;
  alignas(64) std::array<std::int16_t, kMostWidth + kMostPairs> sums;  // the outputs' inputs
  alignas(64) std::array<std::int16_t, kMostWidth> differences;
  alignas(64) std::array<std::array<std::int32_t, kMostPairs>, 2> hidden;  // not clipped
};

// Everything that a forward pass computes.
struct Activations : HeadActivations {
  alignas(64) FeatureSlots slots;
  alignas(64) LineNumbers lines;
  alignas(64) LineNumbers units;
  Outputs outputs;
};

void trace(const Network& network, const Position& position, Activations& activations);

}  // namespace drop7
