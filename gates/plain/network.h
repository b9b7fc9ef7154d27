#pragma once

// The networks as they are described, slowly: features from a grid, and arithmetic in doubles.

#include <array>
#include <functional>
#include <vector>

#include "nnue/network.h"

namespace drop7 {

constexpr int kNowhere = -1;

// Two discs side by side are placed at the left one.
struct PlacedFeature {
  Feature feature;
  int column = kNowhere;
  int level = kNowhere;
};

std::vector<PlacedFeature> placed_value_features(const Position& position);

// In ascending order, a feature as often as it occurs.
std::vector<Feature> plain_features(NetworkKind kind, const Position& position);

struct PlainPass {
  std::array<std::vector<double>, 2> accumulators;  // the left half's and the right's
  std::vector<double> head;                         // as HeadLayout lays it out
};

// The accumulators are exact, but do not wrap.
PlainPass plain_pass(const Network& network, const Position& position);

std::vector<double> plain_outputs(const NetworkShape& shape, const PlainPass& pass);

// Compares `slope` with the finite differences of `loss` on both sides of `number`. Where they
// disagree with each other a unit is at its corner, and either will do.
bool matches_differences(double slope, double& number, const std::function<double()>& loss);

}  // namespace drop7
