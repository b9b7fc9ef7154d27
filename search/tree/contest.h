#pragma once

// The comparison of one disc's columns, when each value is known only to within an error. Values
// are in bonuses. Nothing here calls a function that could round differently on another processor.

#include <array>

#include "search/policy.h"
#include "search/tree/settings.h"

namespace drop7 {

// What is known of one column, before its rivals' gains are taken into account.
struct Contender {
  bool plays = false;
  bool quiet = false;
  double known = 0;     // the one-ply value, with the gains of the boards that are expanded
  double unseen = 0;    // the other boards' standard deviations, weighted by their shares
  int expanded = 0;     // boards
  double surprise = 0;  // the sum of their gains, each in its own standard deviations
  double doubt = 0;     // the variance that deeper search could take away
  double noise = 0;     // and that which more samples could
  double benefit = 0;   // the variance that its best next step takes away, for each board valued
};
using Contenders = std::array<Contender, kColumns>;

struct Contest {
  std::array<double, kColumns> values{};
  int leader = kNoColumn;
  int most_promising = kNoColumn;  // the column whose next step is worth most, if any is worth any
  double benefit = 0;              // of that step
  double value = 0;                // below the root only, like the variance
  double variance = 0;
};

// At the root only the winner matters: the benefit is the expected gain of the decision.
Contest root_contest(const Contenders& contenders, const TreeSettings& settings);

// Below it the value matters: the benefit is the variance taken from that.
Contest inner_contest(const Contenders& contenders, const TreeSettings& settings);

// By how much the greatest of the values is expected to grow, if each that plays gets an
// independent error with this standard deviation.
double gain_from_errors(const Contenders& contenders, const Contest& contest,
                        const std::array<double, kColumns>& deviations);

}  // namespace drop7
