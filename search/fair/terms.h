#pragma once

// The fair leaf's arithmetic, with a board in each vector lane. Every lane adds the same doubles in
// the same order as the definition, with zeros between them, so every target gives the same bits.

#include "search/fair/weights.h"
#include "search/leaf.h"

namespace drop7 {

// Writes each position's value with each of the seven discs.
void fair_values(const FairWeights& weights, std::span<const Position> positions,
                 std::span<DiscValues> values);

}  // namespace drop7
