#include "stats/beta.h"

#include <algorithm>

namespace drop7 {

void BetaFit::add(double score, double luck, int weight) {
  games_ += weight;
  scores_ += weight * score;
  luck_ += weight * luck;
  products_ += weight * score * luck;
  squares_ += weight * luck * luck;
}

std::optional<double> BetaFit::slope() const {
  constexpr double kRounding = 1e-9;
  const double spread = games_ * squares_ - luck_ * luck_;
  if (spread <= kRounding * std::max(games_ * squares_, 1.0)) return std::nullopt;
  return (games_ * products_ - scores_ * luck_) / spread;
}

double BetaFit::beta(double otherwise) const {
  return games_ < kLeastGames ? otherwise : std::clamp(slope().value_or(otherwise), 0.0, kMaxBeta);
}

std::vector<double> betas_by(BetaRule rule, double given, std::span<const double> scores,
                             std::span<const double> luck) {
  std::vector<double> betas(scores.size(), given);
  if (rule == BetaRule::kFixed) return betas;
  BetaFit fit;
  for (std::size_t i = 0; i < betas.size(); ++i) {
    if (rule == BetaRule::kEarlierGames) betas[i] = fit.beta(given);
    fit.add(scores[i], luck[i]);
  }
  for (std::size_t i = 0; i < betas.size() && rule == BetaRule::kOtherGames; ++i) {
    BetaFit others = fit;
    others.add(scores[i], luck[i], -1);
    betas[i] = others.beta(given);
  }
  return betas;
}

}  // namespace drop7
