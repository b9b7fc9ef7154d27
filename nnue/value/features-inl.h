// Reads the value network's basic features, a cell to a vector lane. Compiled once a target.

#if defined(DROP7_NNUE_VALUE_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NNUE_VALUE_FEATURES_INL_H
#undef DROP7_NNUE_VALUE_FEATURES_INL_H
#else
#define DROP7_NNUE_VALUE_FEATURES_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "drop7/position.h"
#include "drop7/probes-inl.h"
#include "nnue/cell_lanes-inl.h"
#include "nnue/value/features.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

// What lies to one side of each cell.
struct RowSide {
  CellArray run;  // unbroken discs
  CellArray gap;  // what ends them, as in feature::kGaps
};

struct CellSurvey {
  CellArray content;
  CellArray tally;  // sums of these count solid, cracked and numbered discs, three bits each
  CellArray height;
  std::array<RowSide, 2> sides;  // left, right
};

HWY_INLINE void survey_cells(const Board& board, CellSurvey& survey) {
  survey.content.clear_border();
  survey.tally.clear_border();
#pragma GCC unroll 7
  for (int group = 0; group < kGroups; ++group) {
    const int first = first_cell(group);
    const GroupLevels content = group_content(board, first);
    survey.content.store(first, content);
    survey.tally.store(first, content > kDiscs ? content * 7 - 55 : (content > 0) & 64);
  }
  std::array<Levels, kColumns> missing;  // the discs that a column lacks to reach each level
#pragma GCC unroll 7
  for (int column = 0; column < kColumns; ++column) {
    const auto height = repeated<Levels>(board.height(column));
    survey.height.store(8 * column, height);
    missing[column] = Levels{1, 2, 3, 4, 5, 6, 7, 8} - height;
  }
#pragma GCC unroll 2
  for (int side = 0; side < 2; ++side) {
    Levels run{};
    Levels gap{};
#pragma GCC unroll 7
    for (int step = 0; step < kColumns; ++step) {
      const int column = side == 0 ? step : kColumns - 1 - step;
      survey.sides[side].run.store(8 * column, run);
      survey.sides[side].gap.store(8 * column, gap);
      const Levels open = missing[column] > 0;
      gap = open ? capped(missing[column], 3) * 4 - 3 + capped(run, 3) : gap;
      run = (run + 1) & ~open;
    }
  }
}

HWY_INLINE void read_cell_features(const Position& position, const CellSurvey& survey,
                                   const Probes& probes, FeatureSlots& slots) {
  CellSet once = 0;
  CellSet twice = 0;
  CellSet thrice = 0;
  for (int column = 0; column < kColumns; ++column) {
    thrice |= twice & probes.reached[column];
    twice |= once & probes.reached[column];
    once |= probes.reached[column];
  }
  const auto counter = repeated<GroupLevels>(position.moves_until_rise);
  const GroupLevels level = lane_numbers() & 7;
  const RowSide& left = survey.sides[0];
  const RowSide& right = survey.sides[1];

#pragma GCC unroll 4
  for (int group = 0; group < kGroups; ++group) {
    const int at = first_cell(group);
    const GroupLevels column = (lane_numbers() + static_cast<std::int16_t>(at)) >> 3;
    const GroupLevels here = survey.content[at];
    const GroupLevels height = survey.height[at];
    const GroupLevels disc = here > 0;
    const GroupLevels cover = here > kDiscs;
    const GroupLevels numbered = disc & ~cover;
    const GroupLevels placed = numbered | ((level == height) & (level < kRows));
    const GroupLevels others = left.run[at] + right.run[at];
    const auto pairs_with = [&](GroupLevels other) HWY_ATTR {
      return disc & (other > 0) & ~(cover & (other > kDiscs));
    };

    using namespace feature;
    store_slots(slots, kDiscSlots + at, features_at(disc, kDisc, column, level, here, height));
    store_slots(slots, kRunSlots + at,
                features_at(placed, kRun, column, left.run[at], right.run[at], level, here));
    store_slots(slots, kGapsSlots + at,
                features_at(numbered & (here > others + 1), kGaps, left.gap[at], right.gap[at],
                            capped(here - others - 2, 4), -(here > height) - (here > height + 1)));
    const GroupLevels beside = survey.content[at + 8];
    store_slots(slots, kPairSlots + at,
                features_at(pairs_with(beside), kPair, here, beside, others));
    const GroupLevels upper = survey.content[at + 1];
    store_slots(slots, kStackSlots + at,
                features_at(pairs_with(upper), kStack, here, upper, height));

    const GroupLevels above = (height - level - 1) & disc;
    const GroupLevels near =
        survey.tally[at - 8] + survey.tally[at - 1] + survey.tally[at + 1] + survey.tally[at + 8];
    store_slots(
        slots, kSettingSlots + at,
        features_at(placed, kSetting, here, height, others, capped(near & 7, 2),
                    capped((near >> 3) & 7, 2), capped(above, 3)) |
            features_at(cover & (near > 63), kCover, here & 1, level, (near >> 6) - 1, above));

    const GroupLevels drops =
        -group_mask(once, at) - group_mask(twice, at) - group_mask(thrice, at);
    const GroupLevels by_rise = group_mask(probes.reached[kRiseProbe] >> 1, at) & counter;
    store_slots(slots, kReachSlots + at,
                features_at(disc & ((drops | by_rise) > 0), kReach, here, drops, by_rise, level));
  }
}

// Here a lane is a column.
HWY_INLINE void read_column_features(const Position& position, const Probes& probes,
                                     FeatureSlots& slots) {
  const Board& board = position.board;
  const CellSet risen_pops = (probes.reached[kRiseProbe] >> 1) & board.numbered();
  Levels height{};
  Levels popped{};
  Levels cracked{};
  Levels revealed{};
  Levels risen{};
#pragma GCC unroll 7
  for (int column = 0; column < kColumns; ++column) {
    height[column] = board.height(column);
    popped[column] = std::popcount(probes.reached[column] & board.numbered());
    cracked[column] = std::popcount(probes.cracked[column] & board.solid());
    revealed[column] = std::popcount(probes.reached[column] & board.covers());
    risen[column] = std::popcount(risen_pops & column_cells(column));
  }
  const Levels column = {0, 1, 2, 3, 4, 5, 6, 7};
  const Levels phase = repeated<Levels>(position.moves_until_rise - 1);
  const Levels yields = (popped > 0) & (height < kRows);
  popped = capped(popped, 7);
  revealed = capped(revealed, 3);

  using namespace feature;
  store_slots(slots, kColumnSlots, features_at(column < kColumns, kColumn, column, height, phase));
  store_slots(slots, kDropSlots,
              features_at(yields, kDrop, column, popped, capped(cracked, 2), revealed));
  store_slots(slots, kRisenSlots,
              features_at(risen > 0, kRisen, column, capped(risen, 3), height, phase));
  store_slots(slots, kRisenSlots + 8, Levels{});
  store_slots(slots, kDropYieldSlots,
              features_at(yields, kDropYield, popped, revealed, height, phase));
}

HWY_INLINE void read_board_features(const Position& position, const Probes& probes,
                                    FeatureSlots& slots) {
  const Board& board = position.board;
  const auto count = [](CellSet cells, int most) { return std::min(std::popcount(cells), most); };
  const CellSet reached = probes.reached[kRiseProbe];
  const int phase = position.moves_until_rise - 1;
  const std::array<Feature, 16> features = {
      feature::kBias(0),
      feature::kRiseYield(count(reached & (board.numbered() << 1), 11),
                          count(probes.cracked[kRiseProbe] & (board.solid() << 1 | kFloorCells), 4),
                          count(reached & (board.covers() << 1 | kFloorCells), 4), phase),
      feature::kFill(board.disc_count(), phase),
      feature::kMix(count(board.numbered(), 31), count(board.covers(), 31))};
  store_slots(slots, kBoardSlots, features);
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
