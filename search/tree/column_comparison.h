#pragma once

// The comparison of one disc's columns, when each value is known only to within an error. Values
// are in bonuses. Nothing here calls a function that could round differently on another processor.
//
// The model, which docs/tree-search.md explains. A board's *gain* is what expanding it adds to its
// leaf value. With sd = error_scale × the leaf's predicted error,
//
//   gain = sd × z,   z = common + group + own.
//
// The three parts are independent Gaussians with mean 0, whose variances add up to 1:
//
//   common   choice_share                is the same for all the columns of one disc;
//   group    move_share or quiet_share   is the same for one move's boards, or for all quiet moves;
//   own      the rest                    belongs to the board alone.
//
// Expanding a board shows its z, and so tells of the parts that other boards have in common with
// it.

#include <array>

#include "search/policy.h"
#include "search/tree/settings.h"

namespace drop7 {

// What is known of one column, before its rivals' gains are taken into account.
struct ColumnEstimate {
  bool plays = false;
  bool quiet = false;
  double known = 0;              // the one-ply value, with the gains of the expanded boards
  double unexpanded_sd = 0;      // the sum of share × sd over the other boards
  int expanded = 0;              // the number of expanded boards
  double z_sum = 0;              // the sum of their z
  double search_variance = 0;    // what deeper search could remove
  double sampling_variance = 0;  // what more samples could remove
  double benefit = 0;            // the variance that its best next step removes, per board valued
};
using ColumnEstimates = std::array<ColumnEstimate, kColumns>;

struct ColumnComparison {
  std::array<double, kColumns> values{};
  int leader = kNoColumn;
  int most_promising = kNoColumn;  // the column whose next step is worth most, if any is worth any
  double benefit = 0;              // of that step
  double value = 0;                // below the root only, like the variance
  double variance = 0;
};

// At the root only the winner matters: the benefit is the expected gain of the decision.
ColumnComparison compare_at_root(const ColumnEstimates& estimates, const TreeSettings& settings);

// Below it the value matters: the benefit is the variance taken from that.
ColumnComparison compare_below_root(const ColumnEstimates& estimates, const TreeSettings& settings);

// By how much the greatest of the values is expected to grow, if each that plays gets an
// independent error with this standard deviation.
double gain_from_errors(const ColumnEstimates& estimates, const ColumnComparison& comparison,
                        const std::array<double, kColumns>& deviations);

}  // namespace drop7
