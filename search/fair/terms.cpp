#include "search/fair/terms.h"

#include <cmath>
#include <utility>

#include "base/runtime/vector_target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/fair/terms.cpp"
#include <hwy/foreach_target.h>  // must come before the other Highway headers
#include <hwy/highway.h>

#include "search/fair/cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace drop7::HWY_NAMESPACE {
namespace fair {
namespace {

constexpr hn::ScalableTag<double> kReals;
constexpr std::size_t kLanes = hn::MaxLanes(kReals);
constexpr std::size_t kGroups = kBlock / kLanes;
using Reals = hn::Vec<decltype(kReals)>;
using BlockReals = std::array<Reals, kGroups>;  // a double for each board

HWY_INLINE Reals real(double value) { return hn::Set(kReals, value); }

template <class Tag>
HWY_INLINE hn::Vec<Tag> widened(Tag tag, const void* bytes) {
  const auto narrow =
      hn::LoadU(hn::Rebind<std::int8_t, Tag>(), static_cast<const std::int8_t*>(bytes));
  return hn::PromoteTo(tag, hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(), narrow));
}
HWY_INLINE const std::uint8_t* group_of(const Bytes& bytes, std::size_t group) {
  return reinterpret_cast<const std::uint8_t*>(&bytes) + group * kLanes;
}

// A group's numbers, which must be below 128.
HWY_INLINE Reals reals_of(const Bytes& numbers, std::size_t group) {
  return widened(kReals, group_of(numbers, group));
}
HWY_INLINE Reals reals_of(const SquareSum& sum, std::size_t group) {
  const hn::Rebind<std::int32_t, decltype(kReals)> words;
  const hn::Rebind<std::uint8_t, decltype(kReals)> bytes;
  const auto quarters = hn::PromoteTo(words, hn::LoadU(bytes, group_of(sum.quarters, group)));
  const auto odds = hn::PromoteTo(words, hn::LoadU(bytes, group_of(sum.odds, group)));
  return hn::PromoteTo(kReals, hn::ShiftLeft<2>(quarters) + odds);
}

// For each set of lanes, all ones in those.
alignas(64) constexpr auto kLaneMasks = [] {
  std::array<std::array<std::uint64_t, kLanes>, 1 << kLanes> masks{};
  for (std::size_t set = 0; set < masks.size(); ++set) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) masks[set][lane] = -(set >> lane & 1);
  }
  return masks;
}();

// The values of a group's boards that are in `lanes`, and 0 for the others.
HWY_INLINE Reals only(std::uint64_t lanes, std::size_t group, Reals values) {
  const auto& mask = kLaneMasks[(lanes >> (group * kLanes)) % kLaneMasks.size()];
  return hn::BitCast(kReals, hn::Load(hn::RebindToUnsigned<decltype(kReals)>(), mask.data())) &
         values;
}

// Plain loads: the gather instructions are slower on most processors.
template <std::size_t... kLane>
HWY_INLINE Reals axis_values(const std::uint16_t* codes, std::index_sequence<kLane...> /*lanes*/) {
  using Loaded = double __attribute__((vector_size(sizeof(Reals))));
  const Loaded loaded = {kAxisValues[codes[kLane]]...};
  Reals values;
  hwy::CopyBytes<sizeof values>(&loaded, &values);
  return values;
}

struct Terms {
  std::array<BlockReals, kCells> supports;  // of the cells in numbered.cells
  BlockReals zeros;
  BlockReals direct_potential;
  BlockReals latent_potential;
  BlockReals cracked_exposure;
  BlockReals solid_exposure;
  BlockReals dead_low_numbers;
  BlockReals covered_risk;
  HWY_ALIGN std::array<double, kBlock> adjacent_ones;
  HWY_ALIGN std::array<double, kBlock> triple_twos;
};

HWY_INLINE int take_first(TextCells& cells) {
  const int cell = std::countr_zero(cells);
  cells &= cells - 1;
  return cell;
}

void sum_potentials(const Cells& cells, Terms& terms) {
  constexpr auto kEachLane = std::make_index_sequence<kLanes>();
  const Reals zero = real(0);
  const Reals one = real(1);
  terms.direct_potential = terms.latent_potential = terms.zeros;
  for (TextCells discs = cells.numbered.cells; discs != 0;) {
    const int cell = take_first(discs);
    // A group with no disc here would add zeros. The others are walked by their bits.
    terms.supports[cell] = terms.zeros;
    std::uint64_t groups = cells.numbered.lanes[cell];
    for (std::size_t reach = 1; reach < kLanes; reach *= 2) groups |= groups >> reach;
    for (groups &= ~std::uint64_t{0} / ((1 << kLanes) - 1); groups != 0;) {
      const std::size_t g = take_first(groups) / kLanes;
      const Reals row = axis_values(&cells.row_code[cell][g * kLanes], kEachLane);
      const Reals column = axis_values(&cells.column_code[cell][g * kLanes], kEachLane);
      const Reals no_grow = (one - hn::Max(row, zero)) * (one - hn::Max(column, zero));
      const Reals no_shrink = (one + hn::Min(row, zero)) * (one + hn::Min(column, zero));
      terms.direct_potential[g] += one - no_grow;
      terms.latent_potential[g] += one - no_shrink;
      // This is either(grow, shrink) to the bit. Unless one of these two is 1, each is one axis's
      // factor, and taking that from 1 and back again loses nothing.
      terms.supports[cell][g] = one - no_grow * no_shrink;
    }
  }
}

void sum_dead_numbers(const Cells& cells, Terms& terms) {
  BlockReals sums = terms.zeros;
  for (TextCells discs = cells.dead.cells; discs != 0;) {
    const int cell = take_first(discs);
    for (std::size_t g = 0; g < kGroups; ++g) {
      sums[g] += only(cells.dead.lanes[cell], g, real(1) - terms.supports[cell][g]);
    }
  }
  terms.dead_low_numbers = sums;
}

// For each cover of `where` that has a numbered neighbour, adds `exposure` of the four supports.
template <class Exposure>
HWY_INLINE void sum_exposure(const Cells& cells, const Terms& terms, const Places& where,
                             BlockReals& result, Exposure exposure) {
  constexpr std::array<int, 4> kSteps = {-kColumns, -1, 1, kColumns};
  const TextCells discs = cells.numbered.cells;
  const std::array<TextCells, 4> beside = {discs << kColumns, (discs & ~kRightEdge) << 1,
                                           (discs & ~kLeftEdge) >> 1, discs >> kColumns};
  BlockReals sums = terms.zeros;
  TextCells covers = where.cells & (beside[0] | beside[1] | beside[2] | beside[3]);
  while (covers != 0) {
    const int cell = take_first(covers);
    std::array<const Reals*, 4> near;
    for (int i = 0; i < 4; ++i) {
      near[i] =
          ((beside[i] >> cell & 1) != 0 ? terms.supports[cell + kSteps[i]] : terms.zeros).data();
    }
    for (std::size_t g = 0; g < kGroups; ++g) {
      const Reals high_a = hn::Max(near[0][g], near[1][g]);
      const Reals low_a = hn::Min(near[0][g], near[1][g]);
      const Reals high_b = hn::Max(near[2][g], near[3][g]);
      const Reals low_b = hn::Min(near[2][g], near[3][g]);
      const Reals lesser_high = hn::Min(high_a, high_b);
      const Reals greater_low = hn::Max(low_a, low_b);
      sums[g] += only(where.lanes[cell], g,
                      exposure(hn::Max(high_a, high_b), hn::Max(lesser_high, greater_low),
                               hn::Min(lesser_high, greater_low), hn::Min(low_a, low_b)));
    }
  }
  result = sums;
}

void sum_exposures(const Cells& cells, Terms& terms) {
  sum_exposure(cells, terms, cells.solid, terms.solid_exposure,
               [](Reals best, Reals second, Reals /*third*/, Reals /*last*/)
                   HWY_ATTR { return real(0.35) * best + real(0.65) * second; });
  sum_exposure(cells, terms, cells.cracked, terms.cracked_exposure,
               [](Reals best, Reals second, Reals third, Reals last) HWY_ATTR {
                 const Reals one = real(1);
                 return one - (one - best) * (one - second) * (one - third) * (one - last);
               });
}

constexpr auto kCoverRisks = [] {
  std::array<double, kCells> risks{};
  for (int cell = 0; cell < kCells; ++cell) {
    const int elevation = kRows - cell / kColumns;
    risks[cell] = elevation * elevation * (((kLeftEdge | kRightEdge) >> cell & 1) != 0 ? 1.65 : 1);
  }
  return risks;
}();

void sum_covered_risk(const Cells& cells, Terms& terms) {
  BlockReals sums = terms.zeros;
  for (TextCells covers = cells.solid.cells | cells.cracked.cells; covers != 0;) {
    const int cell = take_first(covers);
    const double risk = kCoverRisks[cell];
    if (cells.solid.lanes[cell] == ~std::uint64_t{0} >> (64 - kBlock)) {  // as most covers are
      for (Reals& sum : sums) sum += real(risk);
      continue;
    }
    for (std::size_t g = 0; g < kGroups; ++g) {
      sums[g] += only(cells.solid.lanes[cell], g, real(risk)) |
                 only(cells.cracked.lanes[cell], g, real(risk * 0.72));
    }
  }
  terms.covered_risk = sums;
}

// The way along a row or down a column, and the codes of the supports across it.
struct Axis {
  int step;
  TextCells inner;  // the cells that have a next one
  const std::array<Cells::Codes, kCells>& across;

  double support(int cell, int lane) const { return std::abs(kAxisValues[across[cell][lane]]); }
  // Those of `cells` whose next one is in `next`.
  TextCells before(TextCells cells, TextCells next) const { return cells & inner & next >> step; }
};

// Few boards have these two terms, so they are added a lane at a time.
void sum_adjacent_ones(const Places& ones, const std::array<Axis, 2>& axes, Terms& terms) {
  const std::array<TextCells, 2> pairs = {axes[0].before(ones.cells, ones.cells),
                                          axes[1].before(ones.cells, ones.cells)};
  for (TextCells firsts = pairs[0] | pairs[1]; firsts != 0;) {
    const int cell = take_first(firsts);
    for (int i = 0; i < 2; ++i) {
      if ((pairs[i] >> cell & 1) == 0) continue;
      const int next = cell + axes[i].step;
      for (std::uint64_t lanes = ones.lanes[cell] & ones.lanes[next]; lanes != 0;) {
        const int lane = take_first(lanes);
        terms.adjacent_ones[lane] +=
            1 - std::max(axes[i].support(cell, lane), axes[i].support(next, lane));
      }
    }
  }
}

// Adds the lines of three or more twos that begin within `region`.
void sum_triple_twos(const Places& twos, const Axis& axis, TextCells region, Terms& terms) {
  const TextCells pairs = axis.before(twos.cells, twos.cells);
  const auto continuing = [&](int cell) HWY_ATTR {
    return cell >= 0 && (pairs >> cell & 1) != 0 ? twos.lanes[cell] & twos.lanes[cell + axis.step]
                                                 : 0;
  };
  for (TextCells firsts = axis.before(pairs, pairs) & region; firsts != 0;) {
    const int first = take_first(firsts);
    std::uint64_t lanes = continuing(first) & continuing(first + axis.step);
    for (lanes &= ~continuing(first - axis.step); lanes != 0;) {
      const int lane = take_first(lanes);
      double greatest = axis.support(first, lane);
      int count = 1;
      for (int cell = first; (continuing(cell) >> lane & 1) != 0; cell += axis.step, ++count) {
        greatest = std::max(greatest, axis.support(cell + axis.step, lane));
      }
      terms.triple_twos[lane] += (count - 2) * (count - 2) * (1 - greatest);
    }
  }
}

void sum_low_runs(const Cells& cells, Terms& terms) {
  constexpr TextCells kAnywhere = ~TextCells{0};
  const std::array<Axis, 2> axes = {
      {{1, ~kRightEdge, cells.column_code}, {kColumns, kAnywhere, cells.row_code}}};
  terms.adjacent_ones.fill(0);
  terms.triple_twos.fill(0);
  sum_adjacent_ones(cells.ones, axes, terms);
  sum_triple_twos(cells.twos, axes[0], kAnywhere, terms);
  for (int column = 0; column < kColumns; ++column) {
    sum_triple_twos(cells.twos, axes[1], kLeftEdge << column, terms);
  }
}

// The weighted sum of every term but the last, which alone reads the next disc.
void add_up(const FairWeights& weights, std::span<const Position> positions, const Cells& cells,
            const Terms& terms, double* sums) {
  Bytes open = all(0);
  Bytes tallest = all(0);
  Bytes roughness = all(0);
  for (int column = 0; column < kColumns; ++column) {
    const Bytes height = cells.heights[column];
    const Bytes before = cells.heights[std::max(column - 1, 0)];
    open -= greater(all(kRows), height);
    tallest = hn::Max(tallest, height);
    roughness += hn::Max(height, before) - hn::Min(height, before);
  }
  const Bytes danger = hn::SaturatedSub(tallest, all(4));
  std::array<std::uint8_t, kBlock> moves_until_rise;
  moves_until_rise.fill(1);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    moves_until_rise[i] = positions[i].moves_until_rise;
  }
  for (std::size_t g = 0; g < kGroups; ++g) {
    const Reals moves = widened(kReals, &moves_until_rise[g * kLanes]);
    Reals pressure = real(0);
    for (const Bytes& heights : cells.heights) {
      const Reals height = reals_of(heights, g);
      pressure += height * height * height / moves;
    }
    const std::array<Reals, kNextDiscVerticalOptions> all_terms = {
        reals_of(open, g),
        reals_of(cells.height_load, g),
        reals_of(cells.solid_count, g),
        reals_of(cells.cracked_count, g),
        reals_of(cells.numbered_count, g),
        reals_of(cells.high_low_count, g),
        terms.direct_potential[g],
        terms.latent_potential[g],
        terms.cracked_exposure[g],
        terms.solid_exposure[g],
        hn::Load(kReals, &terms.adjacent_ones[g * kLanes]),
        hn::Load(kReals, &terms.triple_twos[g * kLanes]),
        terms.dead_low_numbers[g],
        terms.covered_risk[g],
        reals_of(cells.low_height_risk, g),
        reals_of(danger, g) * reals_of(danger, g),
        reals_of(roughness, g),
        pressure};
    Reals sum = real(0);
#pragma GCC unroll 18
    for (std::size_t i = 0; i < all_terms.size(); ++i) sum += real(weights[i]) * all_terms[i];
    hn::StoreU(sum, kReals, sums + g * kLanes);
  }
}

void add_vertical_options(double weight, const Cells& cells, const double* sums,
                          std::span<DiscValues> values) {
  Line options;  // by disc
  for (int index = 0; index < kDiscs; ++index) {
    options[index] = all(0);
    for (const Bytes& height : cells.heights) options[index] -= equal(height, all(index));
  }
  // Four discs at a time for each board; the two fours overlap.
  const hn::CappedTag<double, 4> discs;
  for (const int first : {0, kDiscs - 4}) {
    std::array<std::uint8_t, 4 * kBlock> counts;
    hn::StoreInterleaved4(options[first], options[first + 1], options[first + 2],
                          options[first + 3], kBytes, counts.data());
    for (std::size_t lane = 0; lane < values.size(); ++lane) {
      for (std::size_t i = 0; i < 4; i += hn::MaxLanes(discs)) {
        const auto term = hn::Set(discs, weight) * widened(discs, &counts[4 * lane + i]);
        hn::StoreU(hn::Set(discs, sums[lane]) + term, discs, &values[lane][first + i]);
      }
    }
  }
}

}  // namespace
}  // namespace fair

void fair_blocks(const FairWeights& weights, std::span<const Position> positions,
                 std::span<DiscValues> values) {
  using namespace fair;
  Cells cells;
  Terms terms;
  terms.zeros.fill(real(0));
  std::array<double, kBlock> sums;
  for (std::size_t first = 0; first < positions.size(); first += kBlock) {
    const auto block = positions.subspan(first, std::min(kBlock, positions.size() - first));
    read_cells(block, cells);
    sum_potentials(cells, terms);
    sum_dead_numbers(cells, terms);
    sum_exposures(cells, terms);
    sum_covered_risk(cells, terms);
    sum_low_runs(cells, terms);
    add_up(weights, block, cells, terms, sums.data());
    add_vertical_options(weights[kNextDiscVerticalOptions], cells, sums.data(),
                         values.subspan(first, block.size()));
  }
  if (weights[kBias] == 0) return;
  for (DiscValues& by_disc : values.first(positions.size())) {
    for (double& value : by_disc) value += weights[kBias];
  }
}

}  // namespace drop7::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace drop7 {

HWY_EXPORT(fair_blocks);

void fair_values(const FairWeights& weights, std::span<const Position> positions,
                 std::span<DiscValues> values) {
  DROP7_DISPATCH(fair_blocks)(weights, positions, values);
}

}  // namespace drop7
#endif
