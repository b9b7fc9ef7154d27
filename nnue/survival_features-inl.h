// Reads the survival network's features, all but the next disc. Compiled once a target.

#if defined(DROP7_NNUE_SURVIVAL_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NNUE_SURVIVAL_FEATURES_INL_H
#undef DROP7_NNUE_SURVIVAL_FEATURES_INL_H
#else
#define DROP7_NNUE_SURVIVAL_FEATURES_INL_H
#endif

#include <hwy/highway.h>

#include "drop7/position.h"
#include "nnue/cell_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

constexpr int kSurvivalBoardSlots = kSidedSlots + 3 * kCellSlots;
constexpr int kNextDiscSlot = kSlots - 1;  // left for the caller

HWY_INLINE void read_survival_features(const Position& position, FeatureSlots& slots) {
  using namespace survival_feature;
  const Board& board = position.board;
  Board to_the_right;
  Board above;
  for (int k = 0; k < 4; ++k) {
    to_the_right.planes[k] = board.planes[k] >> 8;
    above.planes[k] = board.planes[k] >> 1;
  }
  const GroupLevels level = lane_numbers() & 7;
#pragma GCC unroll 7
  for (int group = 0; group < kGroups; ++group) {
    const int at = first_cell(group);
    const GroupLevels column = (lane_numbers() + static_cast<std::int16_t>(at)) >> 3;
    const GroupLevels cell = column * kRows + level;
    const GroupLevels here = group_content(board, at);
    store_slots(slots, kSidedSlots + at, features_at(level < kRows, kCell, cell, here));
    store_slots(slots, kSidedSlots + kCellSlots + at,
                features_at((level < kRows) & (column < kColumns - 1), kAcross, cell, here,
                            group_content(to_the_right, at)));
    store_slots(
        slots, kSidedSlots + 2 * kCellSlots + at,
        features_at(level < kRows - 1, kUpward, cell - column, here, group_content(above, at)));
  }
  const std::array<Feature, kSlots - kSurvivalBoardSlots> rest = {
      kBias(0), kCounter(position.moves_until_rise - 1)};
  store_slots(slots, kSurvivalBoardSlots, rest);
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
