#include "search/selective_search.h"

#include <algorithm>
#include <bit>

#include "search/look_ahead.h"
#include "search/root.h"

namespace drop7 {
namespace {

// A column climbs a rung at a time. Sevens take every disc, or every number of a reveal, once.
constexpr std::array kPathsByRung = {1, 2, 3, 7, 14, 28, 49, 98, 196, 392, 784, 1568, 3136, 6272};
constexpr int kRungs = kPathsByRung.size();
static_assert(kPathsByRung.back() == kMostPaths);

// One decision.
class SelectiveSearch {
 public:
  SelectiveSearch(const Leaf& leaf, const SelectiveSettings& settings)
      : settings_(settings), one_ply_(leaf), look_ahead_(one_ply_, settings) {}

  Decision decide(const Root& root) {
    const Position& position = root.position();
    const int samples = count_of(settings_.samples);
    one_ply_.race(position, root.columns(), sample_seed(position),
                  {std::min(samples, kDiscs), samples, 3 * kRisePoints}, {&choice_, 1});

    // As they stood when every contender had last climbed equally far.
    Choice level = choice_;
    int reached = 0;
    for (int column = next_climber();; column = next_climber()) {
      if (column == kNoColumn || rungs_[column] == std::ranges::max(rungs_)) {
        level = choice_;
        reached = std::ranges::max(rungs_);
      }
      if (column == kNoColumn) break;
      const int rung = rungs_[column]++;
      choice_[column].correction = look_ahead_.correction(position, column, choice_[column],
                                                          depth_at(rung), kPathsByRung[rung]);
      if (look_ahead_.is_exhausted()) break;
    }

    ColumnValues values;
    for (int column = 0; column < kColumns; ++column) {
      if (level[column].samples != 0) values[column] = level[column].value();
    }
    Decision decision = root.choose(values);
    decision.work = one_ply_.work();
    decision.depth = reached == 0 ? 1 : depth_at(reached - 1);
    return decision;
  }

 private:
  // Three plies from 7 paths on, and one more at every second rung.
  int depth_at(int rung) const {
    return std::min(2 + std::max(rung - 1, 0) / 2, count_of(settings_.depth));
  }

  // Of the columns that are close enough for their next rung, the lowest, and of those the best.
  int next_climber() const {
    if (count_of(settings_.depth) == 1) return kNoColumn;
    double margin = settings_.margin * kRisePoints;
    for (int rung = 0; rung < kRungs && kPathsByRung[rung] <= count_of(settings_.paths); ++rung) {
      ColumnSet close = contenders(choice_, margin);
      if (std::has_single_bit(close)) break;
      for (int column = 0; column < kColumns; ++column) {
        if (rungs_[column] != rung) close &= ~(1 << column);
      }
      if (close != 0) return best_column(choice_, close);
      margin *= settings_.narrowing;
    }
    return kNoColumn;
  }

  const SelectiveSettings& settings_;
  OnePly one_ply_;
  LookAhead look_ahead_;
  Choice choice_;
  std::array<int, kColumns> rungs_{};  // climbed, by column
};

}  // namespace

Decision selective_search(const Leaf& leaf, const SelectiveSettings& settings,
                          const Position& position, ColumnSet allowed) {
  const Root root(position, allowed);
  return root.columns() == 0 ? Decision{} : SelectiveSearch(leaf, settings).decide(root);
}

}  // namespace drop7
