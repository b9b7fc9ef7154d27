#include "stats/paired.h"

#include <algorithm>

namespace drop7 {
namespace {

// The arms whose signs in the contrast are opposite.
std::span<const std::array<std::size_t, 2>> opposites_in(const SeedOutcomes& seed) {
  static constexpr std::array<std::array<std::size_t, 2>, 4> kOpposites = {
      {{0, 1}, {2, 3}, {0, 2}, {1, 3}}};
  return std::span(kOpposites).first(seed.size() == 2 ? 1 : 4);
}

}  // namespace

bool is_identical(const SeedOutcomes& seed) {
  const auto same = [&](std::size_t a, std::size_t b) { return seed[a].game == seed[b].game; };
  return seed.size() == 2 ? same(0, 1) : (same(0, 1) && same(2, 3)) || (same(0, 2) && same(1, 3));
}

void Adjuster::add(const SeedOutcomes& seed, int weight) {
  seeds_ += weight;
  for (std::size_t arm = 0; arm < seed.size(); ++arm)
    fits_[arm].add(seed[arm].score, seed[arm].luck, weight);
  for (std::size_t i = 0; const auto& [a, b] : opposites_in(seed))
    identical_[i++] += seed[a].game == seed[b].game ? weight : 0;
}

std::pair<double, double> Adjuster::sides(const SeedOutcomes& seed) const {
  std::array<std::size_t, 4> group = {0, 1, 2, 3};  // the arms of a group share a beta
  for (std::size_t i = 0; const auto& [a, b] : opposites_in(seed)) {
    const std::size_t joining = group[b];
    const std::size_t joined = group[a];
    if (shares_betas_ && (identical_[i++] != 0 || seeds_ == 0))
      std::ranges::replace(group, joining, joined);
  }
  std::array<double, 4> sums{};
  for (std::size_t arm = 0; arm < seed.size(); ++arm)
    sums[group[arm]] += seed[arm].is_fitted ? fits_[arm].beta(seed[arm].beta) : seed[arm].beta;
  const auto adjusted = [&](std::size_t arm) {
    const double beta = sums[group[arm]] / std::ranges::count(group, group[arm]);
    return seed[arm].score - beta * seed[arm].luck;
  };
  if (seed.size() == 2) return {adjusted(0), adjusted(1)};
  return {adjusted(0) - adjusted(1), adjusted(2) - adjusted(3)};
}

double Adjuster::next_difference(const SeedOutcomes& seed) {
  const auto [candidate, reference] = sides(seed);
  add(seed);
  return candidate - reference;
}

PairedScores adjusted_sides(const std::vector<SeedOutcomes>& seeds, BetaRule rule,
                            bool shares_betas) {
  Adjuster earlier(shares_betas);
  Adjuster all(shares_betas);
  for (const SeedOutcomes& seed : seeds) all.add(seed);
  PairedScores scores;
  for (const SeedOutcomes& seed : seeds) {
    Adjuster others = all;
    others.add(seed, -1);
    const auto sides = (rule == BetaRule::kEarlierGames ? earlier : others).sides(seed);
    scores.candidate.push_back(sides.first);
    scores.reference.push_back(sides.second);
    earlier.add(seed);
  }
  return scores;
}

}  // namespace drop7
