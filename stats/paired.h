// The luck-adjusted differences of a contrast.
//
// Each arm has its own beta, so two arms that played the very same game would get different
// adjusted scores. Arms that can do so therefore share a beta, the mean of their own, and such a
// game then differs by exactly 0. Luck decides which games those are, so asking a seed's own games
// would bias the mean. The other seeds are asked instead: two arms keep their own betas only if
// there are other seeds, and the arms played the same game on none of them.
#pragma once

#include <array>

#include "stats/beta.h"
#include "stats/statistics.h"

namespace drop7 {

// An arm's game on one seed.
struct ArmOutcome {
  double score = 0;
  double luck = 0;  // 0 for a raw score
  double beta = 0;
  bool is_fitted = false;  // then `beta` only stands in for a fit that has too few games
  std::size_t game = 0;    // the same for the arms that played the same game on this seed
};

// The arms of `a - b`, or of `(a - b) - (c - d)`, in that order.
using SeedOutcomes = std::vector<ArmOutcome>;

// Whether the contrast's games on the seed cancel, move for move.
bool is_identical(const SeedOutcomes& seed);

// Adjusts a seed's scores by what the seeds that it has been given say.
class Adjuster {
 public:
  explicit Adjuster(bool shares_betas = true) : shares_betas_(shares_betas) {}

  // A weight of -1 takes a seed out again.
  void add(const SeedOutcomes& seed, int weight = 1);
  // The candidate's side and the reference's, for a seed that is not among those given.
  std::pair<double, double> sides(const SeedOutcomes& seed) const;
  // The one side less the other. The seed is then added.
  double next_difference(const SeedOutcomes& seed);

 private:
  bool shares_betas_;
  int seeds_ = 0;
  std::array<BetaFit, 4> fits_{};
  std::array<int, 4> identical_{};  // for each two arms that have opposite signs
};

// Adjusts each seed by all the others, or with BetaRule::kEarlierGames by those before it.
PairedScores adjusted_sides(const std::vector<SeedOutcomes>& seeds, BetaRule rule,
                            bool shares_betas = true);

}  // namespace drop7
