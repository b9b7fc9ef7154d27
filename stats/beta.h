// Fitting beta, the share of luck to take off a score. An adjusted score keeps its mean only if its
// beta owes nothing to its own game, so each game's is fitted on others.
#pragma once

#include <span>

#include "base/text/keys.h"

namespace drop7 {

constexpr double kMaxBeta = 10;

enum class BetaRule {
  kFixed,
  kOtherGames,    // on all the other games of the block
  kEarlierGames,  // on those before it, so that a sequential test can stop anywhere
};
inline std::vector<std::string> names_of(BetaRule /*rule*/) {
  return {"fixed", "fitted on the other games", "fitted on the earlier games"};
}

// The least-squares slope of score on luck.
class BetaFit {
 public:
  // Fewer games than this give too wild a slope.
  static constexpr int kLeastGames = 8;

  // A weight of -1 takes a game out again.
  void add(double score, double luck, int weight = 1);

  // Nothing if luck never varies.
  std::optional<double> slope() const;
  // The slope within 0 and kMaxBeta, or `otherwise` if it is not to be trusted.
  double beta(double otherwise) const;

 private:
  double games_ = 0;
  double scores_ = 0;
  double luck_ = 0;
  double products_ = 0;
  double squares_ = 0;  // of luck
};

// Each game's beta. `given` is the fixed one, and stands in where a fit has too few games.
std::vector<double> betas_by(BetaRule rule, double given, std::span<const double> scores,
                             std::span<const double> luck);

}  // namespace drop7
