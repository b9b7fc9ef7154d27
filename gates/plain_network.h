#pragma once

// The networks as they are described, slowly: features from a grid, and arithmetic in doubles.

#include <array>
#include <vector>

#include "nnue/network.h"

namespace drop7 {

// In ascending order, a feature as often as it occurs.
std::vector<Feature> plain_features(NetworkKind kind, const Position& position);

struct PlainPass {
  std::array<std::vector<double>, 2> accumulators;  // the board's and its mirror image's
  std::vector<double> head;                         // as HeadLayout lays it out
};

// The accumulators are exact, but do not wrap.
PlainPass plain_pass(const Network& network, const Position& position);

std::vector<double> plain_outputs(const NetworkShape& shape, const PlainPass& pass);

}  // namespace drop7
