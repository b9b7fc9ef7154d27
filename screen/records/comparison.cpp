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

}  // namespace

std::vector<std::string> ContrastPlan::arms() const {
  std::vector<std::string> names = candidate;
  names.insert(names.end(), reference.begin(), reference.end());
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

SeedOutcomes outcomes_of(const std::vector<const GameRecord*>& games, Scores scores) {
  SeedOutcomes outcomes;
  for (const GameRecord* game : games) {
    std::size_t first_alike = 0;
    while (!is_same_game(*games[first_alike], *game)) ++first_alike;
    outcomes.push_back({.score = static_cast<double>(game->score),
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
    require_same_seeds(arm_named(arms, plan.candidate.front()), arm);
    if (scores == Scores::kAdjusted && !arm.beta)
      throw UserError(in_quotes(name) + " has no adjusted scores: its luck was not judged");
    games.push_back(arm.games.data());
    count = std::min(count, arm.games.size());
  }
  std::vector<SeedOutcomes> seeds(count);
  for (SeedOutcomes& seed : seeds) {
    seed = outcomes_of(games, scores);
    for (const GameRecord*& game : games) ++game;
  }
  return seeds;
}

PairedScores paired_scores(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                           Scores scores) {
  return adjusted_sides(outcomes_of(arms, plan, scores),
                        arm_named(arms, plan.candidate.at(0)).beta_rule, plan.shares_betas);
}

NamedContrast compare_arms(const std::vector<ArmGames>& arms, const ContrastPlan& plan,
                           Scores scores, const BootstrapSettings& bootstrap, std::size_t family) {
  const PairedScores raw = paired_scores(arms, plan, Scores::kRaw);
  Contrast contrast =
      contrast_of(paired_scores(arms, plan, scores).differences(), bootstrap, family);
  contrast.count_signs(raw.differences());
  contrast.identical = std::ranges::count_if(outcomes_of(arms, plan, scores), is_identical);
  return {plan.name, scores, contrast,
          gate_of(contrast, raw.candidate, raw.reference, forfeits_of(arms))};
}

}  // namespace drop7
