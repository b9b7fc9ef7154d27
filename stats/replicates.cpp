#include "stats/replicates.h"

#include <algorithm>
#include <cmath>

#include "stats/statistics.h"

namespace drop7 {

Verdict ReplicatedMean::verdict() const { return verdict_of(Bounds{lower, upper, lower}); }

// A two-way analysis of variance with both factors random. The spread of the replicates' means
// holds the training's noise and their own luck. What they all share, the luck of the seeds and of
// the reference, is added to it. The degrees of freedom are Satterthwaite's.
ReplicatedMean replicated_mean(const std::vector<std::vector<double>>& differences,
                               std::size_t family) {
  const auto count = static_cast<double>(differences.size());
  const auto games = static_cast<double>(differences.front().size());
  ReplicatedMean result;
  std::vector<double> by_game(differences.front().size());
  for (const std::vector<double>& replicate : differences) {
    result.replicates.push_back(mean_of(replicate));
    for (std::size_t game = 0; game < by_game.size(); ++game)
      by_game[game] += replicate[game] / count;
  }
  result.mean = mean_of(result.replicates);
  result.games_error = standard_error_of(by_game);

  double own_luck = 0;  // its share of the variance of the mean
  for (std::size_t r = 0; r < differences.size(); ++r)
    own_luck += std::pow(standard_error_of(differences_of(differences[r], by_game)), 2) /
                (count * (count - 1));
  const double between = std::pow(standard_error_of(result.replicates), 2);
  result.training_sd = std::sqrt(std::max(between - own_luck, 0.0) * count);

  // Replicates that happen to agree must not make the bounds narrower than a screen's.
  const double apart = std::max(between, own_luck);
  const double shared = std::max(std::pow(result.games_error, 2) - own_luck, 0.0);
  result.standard_error = std::sqrt(apart + shared);
  const double freedom = apart + shared == 0
                             ? 1
                             : std::pow(apart + shared, 2) /
                                   (apart * apart / (count - 1) + shared * shared / (games - 1));
  const double reach =
      result.standard_error * student_t_quantile(kAlpha / static_cast<double>(family),
                                                 static_cast<std::size_t>(std::max(freedom, 1.0)));
  result.lower = result.mean - reach;
  result.upper = result.mean + reach;
  return result;
}

}  // namespace drop7
