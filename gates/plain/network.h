#pragma once

// The networks as they are described, slowly: features from a grid, and arithmetic in doubles.

#include <array>
#include <functional>
#include <vector>

#include "nnue/survival/network.h"
#include "nnue/value/network.h"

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
std::vector<Feature> plain_features(const ValueNetwork& kind, const Position& position);
std::vector<Feature> plain_features(const SurvivalNetwork& kind, const Position& position);

struct PlainPass {
  std::array<std::vector<double>, 2> accumulators;  // the left half's and the right's
  std::vector<double> head;                         // as HeadLayout lays it out
};

// The accumulators are exact, but do not wrap.
PlainPass plain_pass(const ValueNetwork& network, const Position& position);
PlainPass plain_pass(const SurvivalNetwork& network, const Position& position);

// The weights are those in `pass`.
std::vector<double> plain_outputs(const ValueNetwork& network, const PlainPass& pass);
std::vector<double> plain_outputs(const SurvivalNetwork& network, const PlainPass& pass);

// Compares `slope` with the finite differences of `loss` on both sides of `number`. Where they
// disagree with each other a unit is at its corner, and either will do.
bool matches_differences(double slope, double& number, const std::function<double()>& loss);

}  // namespace drop7
