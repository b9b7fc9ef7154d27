// What each column of a position is worth to a judge that looks several plies on. Unlike a search,
// it follows every column to a second ply, and samples reveals densely at every ply.
#pragma once

#include "search/root.h"
#include "search/spec.h"

namespace drop7 {

enum class Care {
  kSurvey,  // about a fifth of the cost, to find the moves that deserve more
  kLabel,
  // For two columns. Both get the same paths however far apart they look, so their difference is
  // unbiased.
  kMeasure,
  kConfirm,
};

// Whether it estimates the points to come from the board alone. The second throws UserError if not.
inline bool is_deep_judge(const Leaf& judge) {
  return judge.estimates_points_to_come() && !judge.reads_next_disc();
}
void require_deep_judge(const LoadedLeaf& judge);

// In the judge's points. Each `draw` has random numbers of its own, and none has those of a policy.
ColumnValues deep_values(const Leaf& judge, const Position& position, Care care, std::uint32_t draw,
                         ColumnSet columns = kEveryColumn);

// The first of the greatest, or kNoColumn.
int best_of(const ColumnValues& values);

}  // namespace drop7
