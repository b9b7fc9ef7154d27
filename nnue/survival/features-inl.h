// Reads the survival network's features. Compiled once a target.

#if defined(DROP7_NNUE_SURVIVAL_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NNUE_SURVIVAL_FEATURES_INL_H
#undef DROP7_NNUE_SURVIVAL_FEATURES_INL_H
#else
#define DROP7_NNUE_SURVIVAL_FEATURES_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "drop7/position.h"
#include "nnue/cell_lanes-inl.h"
#include "nnue/survival/network.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

// Three for each cell, and three more. The slots past these hold 0.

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
    store_slots(slots, at, features_at(level < kRows, kCell, cell, here));
    store_slots(slots, kCellSlots + at,
                features_at((level < kRows) & (column < kColumns - 1), kAcross, cell, here,
                            group_content(to_the_right, at)));
    store_slots(
        slots, 2 * kCellSlots + at,
        features_at(level < kRows - 1, kUpward, cell - column, here, group_content(above, at)));
  }
  const std::array<Feature, kSlots - 3 * kCellSlots> rest = {
      kBias(0), kCounter(std::clamp<int>(position.moves_until_rise, 1, kMovesPerRise) - 1),
      kNextDisc(position.next_disc - 1)};
  store_slots(slots, 3 * kCellSlots, rest);
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
