
#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "checks/plain/search.h"

namespace drop7 {
namespace {

double ready(int k) { return k >= 1 ? std::ldexp(1.0, 1 - k) : 0; }
double either(double a, double b) { return 1 - (1 - a) * (1 - b); }
int squared(int x) { return x * x; }

struct Step {
  int column;
  int level;
};
constexpr int kRow = 0;
constexpr int kColumn = 1;
constexpr std::array<Step, 2> kOnward = {{{1, 0}, {0, -1}}};  // in text order, along each axis

struct Cell {
  int column = 0;
  int level = 0;
  int content = kEmpty;
  std::array<double, 2> grow_on{};
  std::array<double, 2> shrink_on{};

  bool numbered() const { return content >= 1 && content <= kDiscs; }
  double grow() const { return either(grow_on[kRow], grow_on[kColumn]); }
  double shrink() const { return either(shrink_on[kRow], shrink_on[kColumn]); }
  double support() const { return either(grow(), shrink()); }
  double support_on(int axis) const { return either(grow_on[axis], shrink_on[axis]); }
};

class Terms {
 public:
  explicit Terms(const Position& position) {
    for (int i = 0; i < kCells; ++i) {
      const int column = i % kColumns;
      const int level = kRows - 1 - i / kColumns;
      cells_[i] = {column, level, position.board.at(column, level)};
      if (cells_[i].content != kEmpty) ++heights_[column];
    }
    for (Cell& disc : cells_) {
      if (disc.numbered()) disc.grow_on = {row_grow(disc), ready(disc.content - height_of(disc))};
    }
    for (Cell& disc : cells_) {
      if (disc.numbered()) disc.shrink_on = {shrink(disc, kRow), shrink(disc, kColumn)};
    }
    for (const Cell& cell : cells_) {
      if (cell.content == kEmpty) continue;
      sums_[kHeightLoad] += squared(cell.level + 1);
      cell.numbered() ? add_disc(cell) : add_cover(cell);
    }
    add_triple_twos();
    add_columns(position);
  }

  double operator[](int term) const { return sums_[term]; }

 private:
  // Empty beyond the edge.
  const Cell& at(int column, int level) const {
    static const Cell outside;
    const bool inside = column >= 0 && column < kColumns && level >= 0 && level < kRows;
    return inside ? cells_[(kRows - 1 - level) * kColumns + column] : outside;
  }
  const Cell& beside(const Cell& cell, int axis, int steps) const {
    return at(cell.column + steps * kOnward[axis].column, cell.level + steps * kOnward[axis].level);
  }
  int height_of(const Cell& cell) const { return heights_[cell.column]; }

  // The other discs of a disc's run.
  std::vector<const Cell*> run_mates(const Cell& disc, int axis) const {
    std::vector<const Cell*> mates;
    for (const int way : {-1, 1}) {
      for (int steps = way; beside(disc, axis, steps).content != kEmpty; steps += way) {
        mates.push_back(&beside(disc, axis, steps));
      }
    }
    return mates;
  }
  int run_length(const Cell& disc, int axis) const {
    return 1 + static_cast<int>(run_mates(disc, axis).size());
  }

  double row_grow(const Cell& disc) const {
    if (disc.content <= run_length(disc, kRow)) return 0;
    double best = 0;
    for (int first = 0, last = disc.content - 1; last < kColumns; ++first, ++last) {
      // A span with a gap at each end holds the whole run of any disc in it.
      if (disc.column < first || disc.column > last) continue;
      if (at(first - 1, disc.level).content != kEmpty) continue;
      if (at(last + 1, disc.level).content != kEmpty) continue;
      int cost = 0;
      for (int x = first; x <= last; ++x) cost += std::max(0, disc.level + 1 - heights_[x]);
      best = std::max(best, ready(cost));
    }
    return best;
  }

  double shrink(const Cell& disc, int axis) const {
    const int excess = run_length(disc, axis) - disc.content;
    std::vector<double> grows;
    for (const Cell* mate : run_mates(disc, axis)) {
      if (mate->numbered()) grows.push_back(mate->grow());
    }
    if (excess < 1 || std::ssize(grows) < excess) return 0;
    std::ranges::sort(grows, std::greater());
    return grows[excess - 1] * ready(excess);
  }

  void add_disc(const Cell& disc) {
    const int elevation = disc.level + 1;
    sums_[kNumberedCells] += 1;
    sums_[kDirectPotential] += disc.grow();
    sums_[kLatentChainPotential] += disc.shrink();
    if (disc.content > 2) return;
    if (elevation >= 5) sums_[kHighLowNumbers] += 1;
    sums_[kLowNumberHeightRisk] += squared(std::max(0, elevation - 2));
    if (std::min(run_length(disc, kRow), height_of(disc)) > disc.content) {
      sums_[kDeadLowNumbers] += 1 - disc.support();
    }
    for (const int axis : {kRow, kColumn}) {
      const Cell& next = beside(disc, axis, 1);
      if (disc.content != 1 || next.content != 1) continue;
      sums_[kAdjacentOnes] += 1 - std::max(disc.support_on(1 - axis), next.support_on(1 - axis));
    }
  }

  void add_cover(const Cell& cover) {
    // A neighbour that is not numbered has no support, and so changes neither exposure.
    std::array<double, 4> supports = {
        beside(cover, kRow, -1).support(), beside(cover, kRow, 1).support(),
        beside(cover, kColumn, -1).support(), beside(cover, kColumn, 1).support()};
    std::ranges::sort(supports, std::greater());
    const bool on_edge = cover.column == 0 || cover.column == kColumns - 1;
    const double risk = squared(cover.level + 1) * (on_edge ? 1.65 : 1);
    if (cover.content == kSolid) {
      sums_[kSolidCells] += 1;
      sums_[kSolidExposure] += 0.35 * supports[0] + 0.65 * supports[1];
      sums_[kCoveredHeightRisk] += risk;
      return;
    }
    double unsupported = 1;
    for (const double support : supports) unsupported *= 1 - support;
    sums_[kCrackedCells] += 1;
    sums_[kCrackedExposure] += 1 - unsupported;
    sums_[kCoveredHeightRisk] += risk * 0.72;
  }

  void add_twos_from(const Cell& first, int axis) {
    if (beside(first, axis, -1).content == 2) return;
    int count = 0;
    double greatest = 0;
    for (; beside(first, axis, count).content == 2; ++count) {
      greatest = std::max(greatest, beside(first, axis, count).support_on(1 - axis));
    }
    if (count > 2) sums_[kTripleTwos] += squared(count - 2) * (1 - greatest);
  }

  void add_triple_twos() {
    for (const Cell& cell : cells_) add_twos_from(cell, kRow);
    for (int column = 0; column < kColumns; ++column) {
      for (int level = kRows - 1; level >= 0; --level) add_twos_from(at(column, level), kColumn);
    }
  }

  void add_columns(const Position& position) {
    for (int column = 0; column < kColumns; ++column) {
      const int height = heights_[column];
      if (height < kRows) sums_[kOpenColumns] += 1;
      if (height + 1 == position.next_disc) sums_[kNextDiscVerticalOptions] += 1;
      if (column > 0) sums_[kRoughness] += std::abs(height - heights_[column - 1]);
      sums_[kRisePressure] += std::pow(height, 3) / position.moves_until_rise;
    }
    sums_[kDangerHeightSquared] = squared(std::max(0, std::ranges::max(heights_) - 4));
  }

  std::array<Cell, kCells> cells_;  // in text order
  std::array<int, kColumns> heights_{};
  std::array<double, kFairTerms> sums_{};
};

}  // namespace

double plain_fair_leaf(const Position& position, const FairWeights& weights) {
  const Terms terms(position);
  double value = 0;
  for (int term = 0; term < kBias; ++term) value += weights[term] * terms[term];
  return weights[kBias] == 0 ? value : value + weights[kBias];
}

}  // namespace drop7
