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
  HWY_INLINE int height(int cell) const { return survey.height.at(cell); }
  // Of the disc in the cell, or of one that would land there.
  HWY_INLINE int run(int cell) const {
    return 1 + survey.sides[0].run.at(cell) + survey.sides[1].run.at(cell);
  }
};

HWY_INLINE int count_cells(CellSet cells, int most) { return std::min(std::popcount(cells), most); }

HWY_INLINE Probes popping_probes(const Board& board) {
  const CellSet landings = (board.occupied() + kFloorCells) & kAllCells;
  const CellNumbers<CellSet> numbers = {landings & (kFloorCells * 0x55),
                                        landings & (kFloorCells * 0x66),
                                        landings & (kFloorCells * 0x78)};
  Probes probes;
  for (int first = 0; first < kProbes; first += kProbeLanes) {
    ProbeCells dropped{};
    for (int lane = 0; lane < kProbeLanes; ++lane) dropped[lane] = column_cells(first + lane);
    std::array<ProbeCells, 4> planes;
    for (int k = 0; k < 3; ++k) planes[k] = board.planes[k] | (dropped & numbers[k]);
    planes[3] = ProbeCells{} | board.planes[3];
    cascade_inert(planes, &probes.reached[first], &probes.cracked[first]);
  }
  return probes;
}

constexpr FeatureKind<5> kPopDrop{0, {8, 3, 4, 7, 2}};
constexpr FeatureKind<4> kPopReach{kPopDrop.end(), {10, 3, 3, 7}};

inline void read_popping(const BoardFacts& facts, InputSlots& out) {
  const Board& board = facts.board;
  const Probes probes = popping_probes(board);
  CellSet once = 0, twice = 0, i1 = 0, i2 = 0;
  for (int column = 0; column < kColumns; ++column) {
    const int height = board.height(column);
    if (height == kRows) continue;
    const CellSet reached = probes.reached[column] & board.occupied();
    twice |= once & reached;
    once |= reached;
    i2 |= i1 & facts.probes.reached[column];
    i1 |= facts.probes.reached[column];
    out.at_column(column, kPopDrop(count_cells(reached & board.numbered(), 7),
                                   count_cells(probes.cracked[column] & board.solid(), 2),
                                   count_cells(reached & board.covers(), 3), height,
                                   facts.run(8 * column + height) != height + 1 ? 1 : 0));
  }
  for (CellSet cells = once; cells != 0; cells &= cells - 1) {
    const int cell = std::countr_zero(cells);
    out.at_cell(cell, kPopReach(facts.content(cell), 1 + int(twice >> cell & 1),
                                int(i1 >> cell & 1) + int(i2 >> cell & 1), cell % 8));
  }
}

constexpr FeatureKind<5> kOption{0, {7, 4, 3, 6, 3}};

inline void read_options(const BoardFacts& facts, InputSlots& out) {
  const Board& board = facts.board;
  const Probes probes = popping_probes(board);
  const auto yield = [&](const Probes& p, int column) HWY_ATTR {
    const int pops = count_cells(p.reached[column] & ~board.covers() &
                                     (board.occupied() | (&p == &probes ? kAllCells : 0)),
                                 5),
              cr = count_cells(p.cracked[column] & board.solid(), 2),
              re = count_cells(p.reached[column] & board.covers(), 3);
    return (2 * re + cr + pops) << 8 | ((re * 3 + cr) * 6 + pops);
  };
  std::array<int, 8> best{}, popping{};
  for (int column = 0; column < kColumns; ++column) {
    const int height = board.height(column);
    if (height == kRows) continue;
    const int run = facts.run(8 * column + height), a = yield(probes, column),
              b = yield(facts.probes, column);
    for (int disc = 1; disc <= kDiscs; ++disc) {
      const bool pops = disc == run || disc == height + 1;
      best[disc] = std::max(best[disc], pops ? a : b);
      popping[disc] += pops;
    }
  }
  for (int disc = 1; disc <= kDiscs; ++disc)
    out.at_board(disc, ((disc - 1) * 72 + (best[disc] & 255)) * 3 + std::min(popping[disc], 2));
}

constexpr FeatureKind<5> kCoverRun{0, {2, 7, 7, 3, 3}};

inline void read_cover_runs(const BoardFacts& facts, InputSlots& out) {
  const Board& board = facts.board;
  const CellSet open = board.numbered() | ((board.occupied() + kFloorCells) & kAllCells);
  for (CellSet cells = board.covers() & (open << 1 | open >> 1 | open << 8 | open >> 8); cells != 0;
       cells &= cells - 1) {
    const int cell = std::countr_zero(cells);
    const CellSet one = CellSet{1} << cell;
    const CellSet near = one << 1 | one >> 1 | one << 8 | one >> 8;
    out.at_cell(cell, kCoverRun(facts.content(cell) - kSolid, facts.height(cell) - 1,
                                facts.run(cell) - 1, count_cells(near & board.cracked(), 2),
                                count_cells(near & board.solid(), 2)));
  }
}

constexpr FeatureKind<4> kByRise{0, {7, 7, 7, 5}};

inline void read_by_rise(const BoardFacts& facts, InputSlots& out) {
  for (CellSet cells = facts.board.numbered(); cells != 0; cells &= cells - 1) {
    const int cell = std::countr_zero(cells);
    out.at_cell(cell, kByRise(facts.content(cell) - 1, facts.height(cell) - 1, facts.run(cell) - 1,
                              facts.counter - 1));
  }
}

constexpr FeatureKind<2> kColumnNumbers{0, {128, 8}};
constexpr FeatureKind<2> kRunNumbers{kColumnNumbers.end(), {128, 7}};

inline void read_numbers(const BoardFacts& facts, InputSlots& out) {
  for (int column = 0; column < kColumns; ++column) {
    int numbers = 0;
    for (int level = 0; level < kRows; ++level) numbers |= 1 << facts.content(8 * column + level);
    out.at_column(column, kColumnNumbers(numbers >> 1 & 127, facts.board.height(column)));
  }
  const CellSet occupied = facts.board.occupied();
  for (CellSet cells = occupied & ~(occupied << 8) & (occupied >> 8); cells != 0;
       cells &= cells - 1) {
    const int cell = std::countr_zero(cells);
    const int run = facts.run(cell);
    int numbers = 0;
    for (int i = 0; i < run; ++i) numbers |= 1 << facts.content(cell + 8 * i);
    out.at_cell(cell, kRunNumbers(numbers >> 1 & 127, run - 1));
    out.at_cell(cell + 8 * (run - 1), kRunNumbers(numbers >> 1 & 127, run - 1));
  }
}

// The cascade that an inert disc in each column starts, and then another or the rise.
template <bool Rises>
HWY_INLINE void read_second(const BoardFacts& facts, InputSlots& out, const FeatureKind<5>& kind) {
  const Board& board = facts.board;
  const auto settle = [](std::array<ProbeCells, 4>& planes) HWY_ATTR {
    for (auto wave = next_wave(planes); any_cell(wave.popped); wave = next_wave(planes)) {
      planes[0] |= wave.hit & planes[3];
      planes[1] |= wave.revealed;
      ProbeCells gaps = wave.popped;
      do {
        const Fall<ProbeCells> fall(gaps);
        for (ProbeCells& plane : planes) fall.carry(plane);
        fall.carry(gaps);
      } while (any_cell(gaps));
    }
  };
  for (int first = 0; first < kProbes; first += kProbeLanes) {
    ProbeCells columns{};
    for (int lane = 0; lane < kProbeLanes; ++lane)
      columns[lane] = column_cells(first + lane) & kAllCells;
    std::array<ProbeCells, 4> planes;
    for (int k = 0; k < 4; ++k) planes[k] = ProbeCells{} | board.planes[k];
    const auto drop = [&]() HWY_ATTR {
      const ProbeCells landing =
          ((planes[0] | planes[1] | planes[2] | planes[3]) + kFloorCells) & columns;
      planes[1] |= landing;
      planes[3] |= landing;
    };
    drop();
    settle(planes);
    const auto mid = planes;
    if (Rises) {
      for (auto& plane : planes) plane = plane << 1 & kAllCells;
      planes[3] |= kFloorCells;
    } else
      drop();
    const auto start = planes;
    settle(planes);
    for (int lane = 0; lane < kProbeLanes && first + lane < kColumns; ++lane) {
      const int column = first + lane;
      if (!board.is_open(column)) continue;
      const auto occ = [&](const auto& p)
                           HWY_ATTR { return p[0][lane] | p[1][lane] | p[2][lane] | p[3][lane]; };
      const int popped = std::popcount(occ(start)) - std::popcount(occ(planes));
      const int revealed = std::popcount(planes[3][lane] & planes[1][lane]) -
                           std::popcount(start[3][lane] & start[1][lane]);
      const int before = count_cells(facts.probes.reached[column] & board.numbered(), 2);
      const int extra =
          Rises ? ((occ(mid) & kTopCells) != 0 ? 1 : 0) : std::min(board.height(column) / 2, 2);
      if (Rises || popped > 0)
        out.at_column(column, kind(std::min(popped, 7), std::min(revealed, 3), before,
                                   facts.counter - 1, extra));
    }
  }
}
constexpr FeatureKind<5> kSecond{0, {8, 4, 3, 5, 3}};
inline void read_then_rise(const BoardFacts& facts, InputSlots& out) {
  read_second<true>(facts, out, kSecond);
}
inline void read_two_drops(const BoardFacts& facts, InputSlots& out) {
  read_second<false>(facts, out, kSecond);
}

struct InputReader {
  const char* name;
  int features;
  void (*read)(const BoardFacts&, InputSlots&);
};

constexpr std::array kInputReaders = {
    InputReader{"popping", kPopReach.end(), read_popping},
    InputReader{"options", kOption.end(), read_options},
    InputReader{"cover-runs", kCoverRun.end(), read_cover_runs},
    InputReader{"by-rise", kByRise.end(), read_by_rise},
    InputReader{"numbers", kRunNumbers.end(), read_numbers},
    InputReader{"then-rise", kSecond.end(), read_then_rise},
    InputReader{"two-drops", kSecond.end(), read_two_drops},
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
