// A *probe* is the cascade that a disc would start in a column, or that the next rise would start,
// with the covers that it reveals left inert. It *reaches* the discs that it pops or reveals. Each
// vector lane runs one probe. Compiled once a target.

#if defined(DROP7_PROBES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_PROBES_INL_H
#undef DROP7_PROBES_INL_H
#else
#define DROP7_PROBES_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "drop7/wave.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kProbes = kColumns + 1;
constexpr int kRiseProbe = kColumns;

// Cells are where the discs stood when the cascade began: a level up, for the rise.
struct Probes {
  std::array<CellSet, kProbes> reached;
  std::array<CellSet, kProbes> cracked;  // covers that end up cracked, or already were
};

constexpr int kProbeLanes = std::clamp(HWY_MAX_BYTES / 8, 2, kProbes);
using ProbeCells = CellSet __attribute__((vector_size(8 * kProbeLanes)));

HWY_INLINE bool any_cell(const ProbeCells& cells) {
#if HWY_TARGET == HWY_SCALAR
  return (cells[0] | cells[1]) != 0;
#else
  constexpr hn::CappedTag<CellSet, kProbeLanes> d;
  return !hn::AllTrue(d,
                      hn::Eq(hn::LoadU(d, reinterpret_cast<const CellSet*>(&cells)), hn::Zero(d)));
#endif
}

HWY_INLINE ProbeCells cells_in(const ProbeCells& cells) {
#if HWY_TARGET == HWY_SCALAR
  return ProbeCells{CellSet(std::popcount(cells[0])), CellSet(std::popcount(cells[1]))};
#else
  constexpr hn::CappedTag<CellSet, kProbeLanes> d;
  ProbeCells counts;
  hn::StoreU(hn::PopulationCount(hn::LoadU(d, reinterpret_cast<const CellSet*>(&cells))), d,
             reinterpret_cast<CellSet*>(&counts));
  return counts;
#endif
}

// For each plane, the cells where a dropped disc sets it. The popping disc's number is the height
// that it lands at.
constexpr std::array<CellSet, 4> kInertDisc = {0, kAllCells, 0, kAllCells};
constexpr std::array<CellSet, 4> kPoppingDisc = {kFloorCells * 0x55, kFloorCells * 0x66,
                                                 kFloorCells * 0x78, 0};

// An inert disc is a cover with plane 1 set: it never pops, and hits mean nothing to it.
// `after_fall` sees the cells that stayed still in each step of gravity.
template <class Observer>
HWY_INLINE void play_inert_waves(std::array<ProbeCells, 4>& planes, const Observer& after_fall) {
  for (auto wave = next_wave(planes); any_cell(wave.popped); wave = next_wave(planes)) {
    planes[0] |= wave.hit & planes[3];
    planes[1] |= wave.revealed;
    ProbeCells gaps = wave.popped;
    do {
      const Fall<ProbeCells> fall(gaps);
      for (ProbeCells& plane : planes) fall.carry(plane);
      fall.carry(gaps);
      after_fall(fall.still);
    } while (any_cell(gaps));
  }
}

HWY_INLINE void cascade_inert(std::array<ProbeCells, 4> planes, CellSet* reached_out,
                              CellSet* cracked_out) {
  // Each step of gravity, to undo afterwards. Every step pops a disc in some lane.
  std::array<ProbeCells, kCells * kProbeLanes> still_cells;
  int steps = 0;
  play_inert_waves(planes, [&](const ProbeCells& still) HWY_ATTR { still_cells[steps++] = still; });
  ProbeCells reached = planes[3] & planes[1];
  ProbeCells cracked = planes[3] & planes[0] & ~planes[1];
  while (steps-- > 0) {
    const ProbeCells still = still_cells[steps];
    reached = ((reached & still) | ((reached & ~still) << 1) | (still + kFloorCells)) & kAllCells;
    cracked = (cracked & still) | ((cracked & ~still) << 1);
  }
  std::memcpy(reached_out, &reached, sizeof reached);
  std::memcpy(cracked_out, &cracked, sizeof cracked);
}

// A full column takes no disc. A rise that would end the game reaches nothing.
HWY_INLINE Probes run_probes(const Board& board) {
  const CellSet landings = (board.occupied() + kFloorCells) & kAllCells;
  const CellSet rises = (board.occupied() & kTopCells) == 0 ? ~CellSet{0} : 0;
  Probes probes;
  for (int first = 0; first < kProbes; first += kProbeLanes) {
    ProbeCells dropped{};
    ProbeCells rising{};
    for (int lane = 0; lane < kProbeLanes; ++lane) {
      dropped[lane] = column_cells(first + lane);
      rising[lane] = first + lane == kRiseProbe ? ~CellSet{0} : 0;
    }
    dropped &= landings;
    rising &= rises;
    std::array<ProbeCells, 4> planes;
    for (int k = 0; k < 4; ++k) planes[k] = board.planes[k] + (rising & board.planes[k]);
    planes[1] |= dropped;
    planes[3] |= dropped | (rising & kFloorCells);
    cascade_inert(planes, &probes.reached[first], &probes.cracked[first]);
  }
  probes.reached[kRiseProbe] &= rises;
  probes.cracked[kRiseProbe] &= rises;
  return probes;
}

// The columns' probes by the popping disc. There is none for the rise.
HWY_INLINE Probes run_popping_probes(const Board& board) {
  const CellSet landings = board.occupied() + kFloorCells;
  Probes probes;
  for (int first = 0; first < kProbes; first += kProbeLanes) {
    ProbeCells dropped{};
    for (int lane = 0; lane < kProbeLanes; ++lane) dropped[lane] = column_cells(first + lane);
    std::array<ProbeCells, 4> planes;
    for (int k = 0; k < 4; ++k)
      planes[k] = board.planes[k] | (dropped & (landings & kPoppingDisc[k]));
    cascade_inert(planes, &probes.reached[first], &probes.cracked[first]);
  }
  return probes;
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
