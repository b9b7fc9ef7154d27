#pragma once

// The networks as they are described, slowly: features from a grid, and arithmetic in doubles.

#include <array>
#include <functional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "drop7/position.h"
#include "nnue/published/tensor_file.h"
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

std::vector<PlacedFeature> placed_value_features(const ValueNetwork& network,
                                                 const Position& position);

// Numbered from 0 within its input.
struct InputFeature {
  int number;
  int column = kNowhere;
  int level = kNowhere;

  friend bool operator==(const InputFeature&, const InputFeature&) = default;
  friend bool operator<(const InputFeature& a, const InputFeature& b) {
    return std::tie(a.number, a.column, a.level) < std::tie(b.number, b.column, b.level);
  }
};

// In ascending order. Throws UserError for an input that has no plain reference.
std::vector<InputFeature> plain_input(const std::string& name, const Position& position);

// In ascending order, a feature as often as it occurs.
std::vector<Feature> plain_features(const ValueNetwork& network, const Position& position);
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

// A D7NET's fifteen outputs, straight from its definition, in doubles.
std::vector<double> plain_convolutional_outputs(const TensorFile& file, const Position& position);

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
