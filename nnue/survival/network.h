// The survival network. With `a` the clipped sum of all its features' rows:
//
//   hidden unit j = clip(sum_weights[j]·a + hidden_bias[j])
//   output k      = output_weights[k]·(the hidden units) + output_bias[k]
#pragma once

#include "nnue/features.h"
#include "nnue/network.h"

namespace drop7 {

// The survival network's features, in a numbering of their own: the published 8,902, and a bias. A
// cell is 7 × column + level.
namespace survival_feature {

constexpr FeatureKind<1> kBias{1, {1}};
constexpr FeatureKind<1> kNextDisc{kBias.end(), {7}};
constexpr FeatureKind<1> kCounter{kNextDisc.end(), {5}};
// Cell, content.
constexpr FeatureKind<2> kCell{kCounter.end(), {49, 10}};
// Cell, its content, the content to its right.
constexpr FeatureKind<3> kAcross{kCell.end(), {42, 10, 10}};
// 6 × column + level, that cell's content, the content above it.
constexpr FeatureKind<3> kUpward{kAcross.end(), {42, 10, 10}};
static_assert(kUpward.end() - kBias.end() == 8902);

}  // namespace survival_feature

constexpr int kSurvivalSlots = 3 * kCellSlots + 3;

// The outputs: the log-odds of surviving 1 to 12 more rises, then
// log(1 + moves left), then the discs that the next move clears and the covers that it reveals.
constexpr int kHorizons = 12;
constexpr int kLifetimeOutput = kHorizons;
constexpr int kClearsOutput = kHorizons + 1;

constexpr int kSurvivalOutputs = kHorizons + 3;

static_assert(kSurvivalOutputs <= std::tuple_size_v<Outputs>);

constexpr NetworkShape kSurvivalShape{64, 32};

class SurvivalNetwork final : public Network {
 public:
  static constexpr NetworkKind kKind = NetworkKind::kSurvival;
  using Pass = Activations;

  // All weights are 0. Throws UserError for a shape that is not valid.
  explicit SurvivalNetwork(const NetworkShape& shape)
      : Network(kKind, {{kBasicFeatures, survival_feature::kUpward.end()}},
                {.shape = require_valid(shape),
                 .sides = 1,
                 .outputs = kSurvivalOutputs,
                 .output_inputs = shape.pairs,
                 .mix_inputs = 0}) {}
};

// Safe to call from many threads.
void trace_survival(const SurvivalNetwork& network, const Position& position,
                    Activations& activations);

}  // namespace drop7
