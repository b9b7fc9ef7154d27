// The keys that boards read, a board to a vector lane. A key is an entry's index in its table, plus
// 1. Compiled once per vector target.

#if defined(DROP7_NTUPLE_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DROP7_NTUPLE_FEATURES_INL_H
#undef DROP7_NTUPLE_FEATURES_INL_H
#else
#define DROP7_NTUPLE_FEATURES_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <span>
#include <vector>

#include "drop7/probes-inl.h"
#include "ntuple/layout.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<std::uint32_t, 8>;
using WordVector = hn::Vec<Words>;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(Words()));

constexpr int kMostBoards = 64;

// Boards, one to a lane.
struct BoardLanes {
  void set(int lane, const Position& position) {
    for (int k = 0; k < 4; ++k) {
      planes[0][k][lane] = static_cast<std::uint32_t>(position.board.planes[k]);
      planes[1][k][lane] = static_cast<std::uint32_t>(position.board.planes[k] >> 32);
    }
    phase[lane] = std::clamp<int>(position.moves_until_rise, 1, kMovesPerRise) - 1;
  }

  std::uint32_t planes[2][4][kLanes];  // the left four columns, then the right three
  std::uint32_t phase[kLanes];
};

// By column and level.
using CellVectors = WordVector[kColumns][kRows];

// Calls take(column, level, contents) for each cell.
template <class Take>
HWY_INLINE void read_cells(const BoardLanes& boards, const Take& take) {
  const Words d;
  for (int half = 0; half < 2; ++half) {
    for (int level = 0; level < kRows; ++level) {
      WordVector row = hn::Zero(d);  // a byte a column
      for (int k = 3; k >= 0; --k) {
        const WordVector plane = hn::ShiftRightSame(hn::LoadU(d, boards.planes[half][k]), level);
        row = row + row + (plane & hn::Set(d, 0x01010101));
      }
      for (int column = 4 * half; column < std::min(4 * half + 4, kColumns); ++column) {
        take(column, level, row & hn::Set(d, 0xff));
        row = hn::ShiftRight<8>(row);
      }
    }
  }
}

// Hidden from the compiler, which would multiply by a constant with a slower chain of shifts.
HWY_INLINE WordVector opaque(std::uint32_t constant) {
  asm("" : "+r"(constant));
  return hn::Set(Words(), constant);
}

template <int kFamily>
HWY_INLINE void family_keys(const CellVectors& cells, WordVector first_key, std::uint32_t* keys,
                            int stride) {
  constexpr int kWide = kPublishedFamilies[kFamily].wide;
  constexpr int kTall = kPublishedFamilies[kFamily].tall;
  constexpr int kLevels = kRows + 1 - kTall;
  const Words d;
  const WordVector ten = opaque(10);
  const WordVector strip_patterns = opaque(power_of_ten(kTall));
  for (int level = 0; level < kLevels; ++level) {
    WordVector strips[kColumns];  // each column's digits from this level up
    for (int column = 0; column < kColumns; ++column) {
      strips[column] = cells[column][level + kTall - 1];
      for (int up = kTall - 2; up >= 0; --up) {
        strips[column] = strips[column] * ten + cells[column][level + up];
      }
    }
    for (int left = 0; left + kWide <= kColumns; ++left) {
      WordVector pattern = strips[left + kWide - 1];
      for (int right = kWide - 2; right >= 0; --right) {
        pattern = pattern * strip_patterns + strips[left + right];
      }
      const int table = left * kLevels + (kLevels - 1 - level);
      hn::StoreU(pattern + first_key, d, keys + table * stride);
    }
  }
}

HWY_INLINE void published_keys(const Layout& layout, const BoardLanes& boards,
                               const std::uint32_t* buckets, std::uint32_t* keys, int stride) {
  const Words d;
  CellVectors cells;
  read_cells(boards, [&](int column, int level, WordVector contents)
                         HWY_ATTR { cells[column][level] = contents; });
  for (int table = 0; table < layout.table_count();) {
    const TableShape& shape = layout.tables()[table];
    WordVector copy = hn::LoadU(d, buckets) * hn::Set(d, shape.phases);
    if (shape.phases != 1) copy = copy + hn::LoadU(d, boards.phase);
    const WordVector first_key = copy * hn::Set(d, shape.patterns) + hn::Set(d, 1);
    std::uint32_t* to = keys + table * stride;
    const TableFamily& family = layout.families()[shape.family];
    switch (10 * family.drawing.front().size() + family.drawing.size()) {
      case 71: family_keys<0>(cells, first_key, to, stride); break;
      case 17: family_keys<1>(cells, first_key, to, stride); break;
      case 23: family_keys<2>(cells, first_key, to, stride); break;
      case 32: family_keys<3>(cells, first_key, to, stride); break;
      case 24: family_keys<4>(cells, first_key, to, stride); break;
      default: family_keys<5>(cells, first_key, to, stride);
    }
    table += (family.columns.last + 1) * (family.levels.last + 1);
  }
}

// The planes of the boards from `first` on, one to a lane. The last board fills any spare lanes.
HWY_INLINE std::array<ProbeCells, 4> planes_of(std::span<const Position> boards,
                                               std::size_t first) {
  CellSet by_lane[4][kProbeLanes];
  for (int lane = 0; lane < kProbeLanes; ++lane) {
    const Board& board = boards[std::min(first + lane, boards.size() - 1)].board;
    for (int k = 0; k < 4; ++k) by_lane[k][lane] = board.planes[k];
  }
  return std::bit_cast<std::array<ProbeCells, 4>>(by_lane);
}

// Each board as the next rise and its cascade would leave it, with the covers that it reveals left
// cracked. A board that the rise would overflow does not rise.
HWY_INLINE void rise_boards(std::span<const Position> boards, Position* risen) {
  for (std::size_t first = 0; first < boards.size(); first += kProbeLanes) {
    auto planes = planes_of(boards, first);
    const auto rises =
        ProbeCells(((planes[0] | planes[1] | planes[2] | planes[3]) & kTopCells) == 0);
    for (ProbeCells& plane : planes) plane += plane & rises;
    planes[3] |= rises & kFloorCells;
    play_inert_waves(planes, [](const ProbeCells&) HWY_ATTR {});
    const ProbeCells revealed = planes[3] & planes[1];
    planes[0] |= revealed;
    planes[1] &= ~revealed;
    for (int lane = 0; lane < kProbeLanes; ++lane) {
      for (int k = 0; k < 4; ++k) risen[first + lane].board.planes[k] = planes[k][lane];
    }
  }
}

// A register of the pattern program: one number for each of as many boards as the widest vector has
// lanes.
constexpr int kRegisterBoards = 16;
struct alignas(64) Register {
  std::uint32_t of[kRegisterBoards];
};

// A probe's digit is the board's discs that pop, plus 2 for each cover that is revealed, up to 9.
// A lane holds a board and not a column, since like boards have cascades of like length.
template <bool kPopping>
HWY_INLINE void store_probes(std::span<const Position> boards, Register* columns) {
  // Each pop takes 1 from this, and each reveal 2.
  const auto weight = [](const std::array<ProbeCells, 4>& planes) HWY_ATTR {
    return cells_in(planes[0] | planes[1] | planes[2] | planes[3]) -
           2 * cells_in(planes[3] & planes[1]);
  };
  for (std::size_t first = 0; first < boards.size(); first += kProbeLanes) {
    const auto board = planes_of(boards, first);
    const ProbeCells landings = (board[0] | board[1] | board[2] | board[3]) + kFloorCells;
    const ProbeCells before = weight(board);
    for (int column = 0; column < kColumns; ++column) {
      const ProbeCells dropped = landings & column_cells(column) & kAllCells;
      auto planes = board;
      for (int k = 0; k < 4; ++k) planes[k] |= dropped & (kPopping ? kPoppingDisc : kInertDisc)[k];
      play_inert_waves(planes, [](const ProbeCells&) HWY_ATTR {});
      ProbeCells digit = before - weight(planes);
      if (!kPopping) digit += ProbeCells(dropped != 0);  // -1, for the inert disc, which stays
      digit = digit < 9 ? digit : 9;
      for (int lane = 0; lane < kProbeLanes; ++lane)
        columns[column].of[first + lane] = static_cast<std::uint32_t>(digit[lane]);
    }
  }
}

// Of one vector of boards, into the lanes from `lane` on.
HWY_INLINE void store_facts(const BoardLanes& boards, Register* facts, int lane) {
  const Words d;
  read_cells(boards, [&](int column, int level, WordVector contents)
                         HWY_ATTR { hn::Store(contents, d, facts[8 * column + level].of + lane); });
  WordVector discs = hn::Zero(d);
  WordVector tallest = hn::Zero(d);
  for (int half = 0; half < 2; ++half) {
    WordVector occupied = hn::Zero(d);
    for (int k = 0; k < 4; ++k) occupied = occupied | hn::LoadU(d, boards.planes[half][k]);
    WordVector heights = hn::Zero(d);  // a byte a column
    for (int level = 0; level < kRows; ++level)
      heights = heights + (hn::ShiftRightSame(occupied, level) & hn::Set(d, 0x01010101));
    for (int column = 4 * half; column < std::min(4 * half + 4, kColumns); ++column) {
      const WordVector height = heights & hn::Set(d, 0xff);
      hn::Store(height, d, facts[PatternProgram::kHeights + column].of + lane);
      discs = discs + height;
      tallest = hn::Max(tallest, height);
      heights = hn::ShiftRight<8>(heights);
    }
  }
  hn::Store(discs, d, facts[PatternProgram::kFills + FillBuckets::kOccupied].of + lane);
  hn::Store(tallest, d, facts[PatternProgram::kFills + FillBuckets::kTallest].of + lane);
}

// With the facts in their registers: runs the steps, and writes the keys of `count` boards. `d` is
// no wider than that.
template <class Tag>
HWY_INLINE void run_program(Tag d, const Layout& layout, Register* registers,
                            const Register& phases, int count, std::uint32_t* keys, int stride) {
  const std::span<const TableRead> reads = layout.reads();
  for (int lane = 0; lane < count; lane += static_cast<int>(hn::Lanes(d))) {
    const auto at = [=](int index) HWY_ATTR { return hn::Load(d, registers[index].of + lane); };
    Register* result = registers + PatternProgram::kFirstStep;
    for (const auto [high, low, factor] : layout.program().steps)
      hn::Store(at(high) * hn::Set(d, factor) + at(low), d, (result++)->of + lane);

    std::uint32_t* to = keys + lane;
    for (std::size_t read = 0; read < reads.size();) {
      const TableShape& shape = layout.tables()[reads[read].table];
      const TableFamily& family = layout.families()[shape.family];
      const auto fill = at((family.risen ? PatternProgram::kFacts : 0) + PatternProgram::kFills +
                           family.fill.measure);
      auto copy = hn::Zero(d);
      for (const int edge : family.fill.edges)  // the difference is negative above the edge
        copy = copy + hn::ShiftRight<31>(hn::Set(d, edge) - fill);
      if (family.phased) copy = copy * hn::Set(d, kMovesPerRise) + hn::Load(d, phases.of + lane);
      const auto first_key = copy * hn::Set(d, shape.patterns) + hn::Set(d, 1);
      for (const std::size_t end = layout.reads_end(shape.family); read < end; ++read, to += stride)
        hn::StoreU(first_key + hn::Min(at(reads[read].pattern), at(reads[read].image)), d, to);
    }
  }
}

// `boards` is the canonical boards, and `lanes` the same, filled out to whole vectors.
HWY_INLINE void program_keys(const Layout& layout, std::span<const Position> boards,
                             const BoardLanes* lanes, std::uint32_t* keys, int stride) {
  const PatternProgram& program = layout.program();
  thread_local std::vector<Register> kept;
  kept.resize(std::max(kept.size(), PatternProgram::kFirstStep + program.steps.size()));
  Register* const registers = kept.data();
  const int count = static_cast<int>(boards.size());

  alignas(Position) std::byte room[sizeof(Position) * kMostBoards];  // left unset, for speed
  auto* const risen = reinterpret_cast<Position*>(room);
  BoardLanes risen_lanes[kMostBoards / kLanes];
  if (program.needs[1].board) {
    rise_boards(boards, risen);
    for (int i = 0; i < stride; ++i)
      risen_lanes[i / kLanes].set(i % kLanes, {risen[std::min(i, count - 1)].board});
  }

  for (int first = 0; first < stride; first += kRegisterBoards) {
    const int here = std::min(kRegisterBoards, stride - first);
    for (int view = 0; view < 2; ++view) {
      const PatternProgram::Needs& needs = program.needs[view];
      Register* const facts = registers + view * PatternProgram::kFacts;
      for (int lane = 0; needs.board && lane < here; lane += kLanes)
        store_facts((view == 0 ? lanes : risen_lanes)[(first + lane) / kLanes], facts, lane);
      const auto seen = std::span(view == 0 ? boards.data() : risen, boards.size())
                            .subspan(first, std::min(here, count - first));
      if (needs.drop_probes) store_probes<false>(seen, facts + PatternProgram::kDropProbes);
      if (needs.pop_probes) store_probes<true>(seen, facts + PatternProgram::kPopProbes);
    }
    Register phases;
    for (int lane = 0; lane < here; lane += kLanes)
      std::copy_n(lanes[(first + lane) / kLanes].phase, kLanes, phases.of + lane);
    if (here == kRegisterBoards) {  // NOLINT(bugprone-branch-clone): alike only with no vectors
      run_program(hn::CappedTag<std::uint32_t, kRegisterBoards>(), layout, registers, phases, here,
                  keys + first, stride);
    } else {
      run_program(Words(), layout, registers, phases, here, keys + first, stride);
    }
  }
}

// The lanes of whole vectors that hold so many boards.
constexpr int stride_for(std::size_t boards) {
  return static_cast<int>((boards + kLanes - 1) / kLanes * kLanes);
}

// Writes the keys of up to kMostBoards canonical boards: for each read, stride_for() their number.
// The spare lanes get keys that exist.
HWY_INLINE void write_keys(const Layout& layout, std::span<const Position> boards,
                           std::uint32_t* keys) {
  const int stride = stride_for(boards.size());
  const auto board_at = [&](std::size_t i) -> const Position& {
    return boards[std::min(i, boards.size() - 1)];
  };
  BoardLanes lanes[kMostBoards / kLanes];
  for (int i = 0; i < stride; ++i) lanes[i / kLanes].set(i % kLanes, board_at(i));
  if (!layout.is_published()) return program_keys(layout, boards, lanes, keys, stride);

  std::uint32_t buckets[kMostBoards] = {};
  if (const FillBuckets& fill = layout.families().front().fill; fill.count() > 1) {
    for (int i = 0; i < stride; ++i) buckets[i] = fill.bucket_of(board_at(i).board);
  }
  for (int first = 0; first < stride; first += kLanes)
    published_keys(layout, lanes[first / kLanes], buckets + first, keys + first, stride);
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
