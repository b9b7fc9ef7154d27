#include "screen/records/comparison.h"

#include <fmt/format.h>

#include <algorithm>

namespace drop7 {
namespace {

// One may go on where the other ends.
void require_same_seeds(const ArmGames& a, const ArmGames& b) {
  const auto [in_a, in_b] =
      std::ranges::mismatch(a.games, b.games, {}, &GameRecord::seed, &GameRecord::seed);
  if (in_a == a.games.end() || in_b == b.games.end()) return;
  const bool only_a = in_a->seed < in_b->seed;
  throw UserError(fmt::format(
      "the games are not paired: {} played {} and {} did not", in_quotes((only_a ? a : b).name),
      seed_text((only_a ? in_a : in_b)->seed), in_quotes((only_a ? b : a).name)));
}

double figure_of(const GameRecord& game, Metric metric) {
  const double moves = std::max(game.moves, 1);
  return std::array<double, 5>{static_cast<double>(game.score), static_cast<double>(game.moves),
                               game.cleared / moves, game.revealed / moves,
                               game.mean_occupied}[static_cast<int>(metric)];
}

ReplicatedMean mean_of_replicates(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                                  Scores scores, std::size_t games, std::size_t family) {
  std::vector<std::vector<double>> differences(plan.replicates);
  for (std::size_t i = 0; i < plan.replicates; ++i) {
    differences[i] = paired_scores(arms, plan.replicate(i), scores).differences();
    differences[i].resize(games);
  }
  return replicated_mean(differences, family);
}

void widen(Bounds& bounds, const ReplicatedMean& mean) {
  bounds = {std::min(bounds.bootstrap_lower, mean.lower),
            std::max(bounds.bootstrap_upper, mean.upper), std::min(bounds.t_lower, mean.lower)};
}

}  // namespace

std::string replicate_name(const std::string& name, std::size_t replicate) {
  return fmt::format("{} #{}", name, replicate + 1);
}

ContrastPlan ContrastPlan::replicate(std::size_t number) const {
  ContrastPlan one{name, candidate, reference, shares_betas, metric, role};
  for (auto* side : {&one.candidate, &one.reference}) {
    for (std::string& arm : *side) {
      if (replicated.contains(arm)) arm = replicate_name(arm, number);
    }
  }
  return one;
}

std::vector<std::string> ContrastPlan::arms() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < replicates; ++i) {
    const ContrastPlan one = replicate(i);
    names.insert(names.end(), one.candidate.begin(), one.candidate.end());
    names.insert(names.end(), one.reference.begin(), one.reference.end());
  }
  return names;
}

std::string contrast_name(const std::vector<std::string>& candidate,
                          const std::vector<std::string>& reference) {
  if (candidate.size() != reference.size() || candidate.empty() || candidate.size() > 2) {
    throw UserError(
        "a contrast takes one candidate and one reference, or two of each for a difference of "
        "differences");
  }
  if (candidate.size() == 1) return candidate[0] + " - " + reference[0];
  return fmt::format("({}) - ({})", join(candidate, " - "), join(reference, " - "));
}

bool is_same_game(const GameRecord& a, const GameRecord& b) {
  const auto totals = [](const GameRecord& game) {
    return std::tuple(game.score, game.moves, game.cleared, game.revealed, game.max_chain,
                      game.mean_occupied, game.forfeited());
  };
  return totals(a) == totals(b) &&
         (a.columns_hash == b.columns_hash || a.columns_hash == 0 || b.columns_hash == 0);
}

SeedOutcomes outcomes_of(const std::vector<const GameRecord*>& games, Scores scores,
                         Metric metric) {
  SeedOutcomes outcomes;
  for (const GameRecord* game : games) {
    std::size_t first_alike = 0;
    while (!is_same_game(*games[first_alike], *game)) ++first_alike;
    outcomes.push_back({.score = figure_of(*game, metric),
                        .luck = scores == Scores::kAdjusted ? game->luck : 0,
                        .beta = game->beta,
                        .game = first_alike});
  }
  return outcomes;
}

std::vector<SeedOutcomes> outcomes_of(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                                      Scores scores) {
  std::vector<const GameRecord*> games;  // each arm's, on the seed that comes next
  std::size_t count = SIZE_MAX;
  for (const std::string& name : plan.arms()) {
    const ArmGames& arm = arm_named(arms, name);
    require_same_seeds(arm_named(arms, plan.arms().front()), arm);
    if (scores == Scores::kAdjusted && !arm.beta)
      throw UserError(in_quotes(name) + " has no adjusted scores: its luck was not judged");
    games.push_back(arm.games.data());
    count = std::min(count, arm.games.size());
  }
  std::vector<SeedOutcomes> seeds(count);
  for (SeedOutcomes& seed : seeds) {
    seed = outcomes_of(games, scores, plan.metric);
    for (const GameRecord*& game : games) ++game;
  }
  return seeds;
}

PairedScores paired_scores(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                           Scores scores) {
  const auto sides_of = [&](std::size_t replicate) {
    const ContrastPlan one = plan.replicate(replicate);
    return adjusted_sides(outcomes_of(arms, one, scores),
                          arm_named(arms, one.candidate.at(0)).beta_rule, plan.shares_betas);
  };
  PairedScores mean = sides_of(0);
  for (std::size_t i = 1; i < plan.replicates; ++i) {
    const PairedScores more = sides_of(i);
    for (const auto side : {&PairedScores::candidate, &PairedScores::reference}) {
      std::vector<double>& own = mean.*side;
      own.resize(std::min(own.size(), (more.*side).size()));
      for (std::size_t seed = 0; seed < own.size(); ++seed)
        own[seed] += ((more.*side)[seed] - own[seed]) / static_cast<double>(i + 1);
    }
  }
  return mean;
}

NamedContrast compare_arms(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                           Scores scores, const BootstrapSettings& bootstrap, std::size_t family) {
  const PairedScores raw = paired_scores(arms, plan, Scores::kRaw);
  Contrast contrast =
      contrast_of(paired_scores(arms, plan, scores).differences(), bootstrap, family);
  contrast.count_signs(raw.differences());
  contrast.identical = contrast.games;
  for (std::size_t i = 0; i < plan.replicates; ++i) {
    contrast.identical = std::min<std::size_t>(
        contrast.identical,
        std::ranges::count_if(outcomes_of(arms, plan.replicate(i), scores), is_identical));
  }
  std::optional<ReplicatedMean> replicated;
  if (plan.replicates > 1 && contrast.bounds && contrast.corrected) {
    replicated = mean_of_replicates(arms, plan, scores, contrast.games, 1);
    widen(*contrast.bounds, *replicated);
    widen(*contrast.corrected, mean_of_replicates(arms, plan, scores, contrast.games, family));
    contrast.floor = contrast.mean - contrast.bounds->t_lower;
  }
  return {plan.name,   scores,
          contrast,    gate_of(contrast, raw.candidate, raw.reference, forfeits_of(arms)),
          plan.metric, replicated};
}

}  // namespace drop7
