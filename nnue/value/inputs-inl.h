// The readers of a value network's inputs (see inputs.h). Compiled once a target.

#if defined(DROP7_NNUE_VALUE_INPUTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NNUE_VALUE_INPUTS_INL_H
#undef DROP7_NNUE_VALUE_INPUTS_INL_H
#else
#define DROP7_NNUE_VALUE_INPUTS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>

#include "nnue/value/features-inl.h"
#include "nnue/value/inputs.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

// What the basic features have worked out already. A cell is 8 × column + level.
struct BoardFacts {
  const Board& board;
  int counter;  // 1 to 5
  const CellSurvey& survey;
  const Probes& probes;

  HWY_INLINE int content(int cell) const { return survey.content.at(cell); }

  // Of the disc in the cell, or of one that would land there.
  HWY_INLINE int run(int cell) const {
    return 1 + survey.sides[0].run.at(cell) + survey.sides[1].run.at(cell);
  }
};

// `numbers`. Which numbers a column holds, as seven bits, and its height. Then the same for each
// run of two discs or more, at both of its ends, with its length less one.
constexpr FeatureKind<2> kColumnNumbers{0, {128, 8}};
constexpr FeatureKind<2> kRunNumbers{kColumnNumbers.end(), {128, 7}};

inline void read_numbers(const BoardFacts& facts, InputSlots& out) {
  const auto numbers = [&](int first, int step, int count) HWY_ATTR {
    int contents = 0;
    for (int i = 0; i < count; ++i) contents |= 1 << facts.content(first + step * i);
    return contents >> 1 & 127;
  };
  for (int column = 0; column < kColumns; ++column)
    out.at_column(column,
                  kColumnNumbers(numbers(8 * column, 1, kRows), facts.board.height(column)));
  const CellSet discs = facts.board.occupied();
  for (CellSet starts = discs & ~(discs << 8) & (discs >> 8); starts != 0; starts &= starts - 1) {
    const int cell = std::countr_zero(starts);
    const int run = facts.run(cell);
    const int feature = kRunNumbers(numbers(cell, 8, run), run - 1);
    out.at_cell(cell, feature);
    out.at_cell(cell + 8 * (run - 1), feature);
  }
}

// `popping`. Each open column's probe by a disc that pops as it lands: the other discs popped,
// covers cracked, covers revealed, height, and whether two numbers would pop there. Then each disc
// that those reach: content, how many of them do, how many of the inert ones do, level.
constexpr FeatureKind<5> kPoppingDrop{0, {8, 3, 4, 7, 2}};
constexpr FeatureKind<4> kPoppingReach{kPoppingDrop.end(), {10, 3, 3, 7}};

inline void read_popping(const BoardFacts& facts, InputSlots& out) {
  const Board& board = facts.board;
  const Probes probes = run_popping_probes(board);
  const auto count = [](CellSet cells, int most) { return std::min(std::popcount(cells), most); };
  // The cells that are reached once or more, and twice or more.
  std::array<CellSet, 2> popping{};
  std::array<CellSet, 2> inert{};
  for (int column = 0; column < kColumns; ++column) {
    const int height = board.height(column);
    if (height == kRows) continue;
    const CellSet reached = probes.reached[column] & board.occupied();
    popping = {popping[0] | reached, popping[1] | (popping[0] & reached)};
    inert = {inert[0] | facts.probes.reached[column],
             inert[1] | (inert[0] & facts.probes.reached[column])};
    out.at_column(column, kPoppingDrop(count(reached & board.numbered(), 7),
                                       count(probes.cracked[column] & board.solid(), 2),
                                       count(reached & board.covers(), 3), height,
                                       facts.run(8 * column + height) == height + 1 ? 0 : 1));
  }
  for (CellSet cells = popping[0]; cells != 0; cells &= cells - 1) {
    const int cell = std::countr_zero(cells);
    const auto times = [&](const std::array<CellSet, 2>& sets) {
      return static_cast<int>((sets[0] >> cell & 1) + (sets[1] >> cell & 1));
    };
    out.at_cell(cell, kPoppingReach(facts.content(cell), times(popping), times(inert), cell % 8));
  }
}

struct InputReader {
  const char* name;
  std::array<AnyFeatureKind, 4> kinds;
  void (*read)(const BoardFacts&, InputSlots&);
};

constexpr std::array kInputReaders = {
    InputReader{"numbers", {kColumnNumbers, kRunNumbers}, read_numbers},
    InputReader{"popping", {kPoppingDrop, kPoppingReach}, read_popping},
};

// Fills the basic slots, and those of the inputs. The rise counter must be 1 to 5.
HWY_INLINE void read_value_features(const Position& position, std::span<const PlacedInput> inputs,
                                    FeatureSlots& slots) {
  // The probes come between the survey's stores and the shifted loads that would stall on them.
  CellSurvey survey;
  survey_cells(position.board, survey);
  const Probes probes = run_probes(position.board);
  read_cell_features(position, survey, probes, slots);
  read_column_features(position, probes, slots);
  read_board_features(position, probes, slots);
  int first = kBasicSlots;
  for (const PlacedInput& input : inputs) {
    for (int i = 0; i < kInputSlots; i += 8 * kGroup) store_slots(slots, first + i, GroupLevels{});
    InputSlots out(&slots[first], input.first_feature);
    kInputReaders[input.index].read({position.board, position.moves_until_rise, survey, probes},
                                    out);
    first += kInputSlots;
  }
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
