#pragma once

#include "nnue/features.h"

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

}  // namespace drop7
