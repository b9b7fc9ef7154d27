#include "search/selective/search.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "search/root.h"
#include "search/selective/look_ahead.h"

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

    int depth = 1;
    while (const std::optional<Climb> climb = next_climb()) {
      Choice deeper = choice_;
      for (int column = 0; column < kColumns; ++column) {
        if (!contains(climb->columns, column)) continue;
        deeper[column].correction = look_ahead_.correction(
            position, column, choice_[column], depth_at(climb->rung), kPathsByRung[climb->rung]);
        ++rungs_[column];
      }
      if (look_ahead_.is_exhausted()) break;
      choice_ = deeper;
      depth = std::max(depth, depth_at(climb->rung));
    }

    ColumnValues values;
    for (int column = 0; column < kColumns; ++column) {
      if (choice_[column].samples != 0) values[column] = choice_[column].value();
    }
    Decision decision = root.choose(values);
    decision.work = one_ply_.work();
    decision.depth = depth;
    return decision;
  }

 private:
  struct Climb {
    int rung;
    ColumnSet columns;
  };

  // Three plies from 7 paths on, and one more at every second rung.
  int depth_at(int rung) const {
    return std::min(2 + std::max(rung - 1, 0) / 2, count_of(settings_.depth));
  }

  // The lowest rung that some columns are close enough for. They climb it together, since much of
  // what a ply adds is common to them all.
  std::optional<Climb> next_climb() const {
    if (count_of(settings_.depth) == 1) return std::nullopt;
    double margin = settings_.margin * kRisePoints;
    for (int rung = 0; rung < kRungs && kPathsByRung[rung] <= count_of(settings_.paths); ++rung) {
      ColumnSet close = contenders(choice_, margin);
      if (std::has_single_bit(close)) break;
      for (int column = 0; column < kColumns; ++column) {
        if (rungs_[column] != rung) close &= ~(1 << column);
      }
      if (close != 0) return Climb{rung, close};
      margin *= settings_.narrowing;
    }
    return std::nullopt;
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
