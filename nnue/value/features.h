// The value network's basic features. None reads the next disc.
// drop7/probes-inl.h says what a probe is. A column's probe is by an inert disc.
#pragma once

#include <span>

#include "nnue/features.h"

namespace drop7 {

namespace feature {

// Sided kinds, which change when the board is mirrored.

// Any disc: column, level, content, column height.
constexpr FeatureKind<4> kDisc{1, {7, 7, 10, 8}};
// A numbered disc, or a landing cell as number 0: column, discs of its run to the left and to the
// right, level, number.
constexpr FeatureKind<5> kRun{kDisc.end(), {7, 7, 7, 7, 8}};
// A disc whose number exceeds its run: the gap at each end of the run, the shortfall less one, and
// whether its number is below, at or above the column's height plus one. A gap is 0 for the wall,
// else 1 + 4 × (its depth less one, to 2) + the run beyond it (to 3).
constexpr FeatureKind<4> kGaps{kRun.end(), {13, 13, 5, 3}};
// Two discs side by side, one at least numbered: left content, right content, run less one.
constexpr FeatureKind<3> kPair{kGaps.end(), {10, 10, 7}};
// Column, height, rise counter less one.
constexpr FeatureKind<3> kColumn{kPair.end(), {7, 8, 5}};
// A column's probe, if it pops anything: column, discs popped, covers cracked, covers revealed.
constexpr FeatureKind<4> kDrop{kColumn.end(), {7, 8, 3, 4}};
// Column, the discs that the rise's probe pops there (if any), height, rise counter less one.
constexpr FeatureKind<4> kRisen{kDrop.end(), {7, 4, 8, 5}};

// Even kinds, which a board shares with its mirror image.

constexpr FeatureKind<1> kBias{kRisen.end(), {1}};
// A numbered disc or landing cell: number, column height, run less one, solid neighbours, cracked
// neighbours, discs above.
constexpr FeatureKind<6> kSetting{kBias.end(), {8, 8, 7, 3, 3, 4}};
// A cover with numbered neighbours: cracked or not, level, those neighbours less one, discs above.
constexpr FeatureKind<4> kCover{kSetting.end(), {2, 7, 4, 7}};
// One disc on another, one at least numbered: lower content, upper content, column height.
constexpr FeatureKind<3> kStack{kCover.end(), {10, 10, 8}};
// A disc that probes reach: content, the columns' probes that do, the rise's (0 if it does not,
// else the rise counter), level.
constexpr FeatureKind<4> kReach{kStack.end(), {10, 4, 6, 7}};
// A column's probe, if it pops anything: discs popped, covers revealed, height, counter less one.
constexpr FeatureKind<4> kDropYield{kReach.end(), {8, 4, 7, 5}};
// The rise's probe: discs popped, covers cracked, covers revealed, rise counter less one.
constexpr FeatureKind<4> kRiseYield{kDropYield.end(), {12, 5, 5, 5}};
// Discs on the board, rise counter less one.
constexpr FeatureKind<2> kFill{kRiseYield.end(), {50, 5}};
// Numbered discs, covers.
constexpr FeatureKind<2> kMix{kFill.end(), {32, 32}};

constexpr auto kAll = std::to_array<AnyFeatureKind>({kDisc, kRun, kGaps, kPair, kColumn, kDrop,
                                                     kRisen, kBias, kSetting, kCover, kStack,
                                                     kReach, kDropYield, kRiseYield, kFill, kMix});

}  // namespace feature

constexpr int kBasicFeatureCount = feature::kMix.end();
constexpr int kMostFeatures = 1 << 16;
static_assert(kBasicFeatureCount <= kMostFeatures);

// Where each group of the value network's slots begins. A cell's slot is 8 × column + level further
// on.
constexpr int kDiscSlots = 0;
constexpr int kRunSlots = kCellSlots;
constexpr int kGapsSlots = 2 * kCellSlots;
constexpr int kPairSlots = 3 * kCellSlots;
constexpr int kColumnSlots = 4 * kCellSlots;
constexpr int kDropSlots = kColumnSlots + 8;
constexpr int kRisenSlots = kDropSlots + 8;
constexpr int kSettingSlots = kRisenSlots + 16;
constexpr int kStackSlots = kSettingSlots + kCellSlots;
constexpr int kReachSlots = kStackSlots + kCellSlots;
constexpr int kDropYieldSlots = kReachSlots + kCellSlots;
constexpr int kBoardSlots = kDropYieldSlots + 8;

// Those of a network's inputs follow (see inputs.h).
constexpr int kBasicSlots = kBoardSlots + 16;

// For each of a value network's features, what it becomes on the mirror image.
std::span<const Feature> mirror_features();

}  // namespace drop7
