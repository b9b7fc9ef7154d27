#include "screen/records/stages.h"

namespace drop7 {

void GameTable::put(std::size_t arm, const GameRecord& game) {
  if (arm >= plan_.arms.size() || !plan_.plays(arm, game.seed))
    throw UserError("a stored game on " + seed_text(game.seed) + " is not in the plan");
  games_[index_of({arm, game.seed})] = game;
}

StageProgress::StageProgress(const GameTable& table, std::size_t stage, const Shard& shard)
    : table_(table), shard_(shard), seeds_(table.plan().stages().at(stage)) {
  if (const Design& design = table.plan().design; design.sequential_effect) {
    test_.emplace(kStages.at(stage), *design.sequential_effect);
    adjuster_ = Adjuster(design.contrasts.front().shares_betas);
  }
  catch_up();
}

SeedOutcomes StageProgress::outcomes_on(std::uint32_t seed) const {
  const Plan& plan = table_.plan();
  const std::vector<std::string> names = plan.design.contrasts.front().arms();
  std::vector<const GameRecord*> games(names.size());
  for (std::size_t i = 0; i < names.size(); ++i)
    games[i] = &table_.at({find_arm(plan.arms, names[i]), seed});
  SeedOutcomes outcomes = outcomes_of(games, plan.design.decide_by);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const ArmPlan& arm = arm_named(plan.arms, names[i]);
    outcomes[i].beta = arm.beta.value_or(0);
    outcomes[i].is_fitted = arm.beta_rule != BetaRule::kFixed;
  }
  return outcomes;
}

void StageProgress::catch_up() {
  for (; !finished(); ++counted_) {
    const std::uint32_t seed = seeds_[counted_];
    if (!shard_.holds(table_.plan().seeds, seed)) continue;
    for (std::size_t arm = 0; arm < table_.plan().arms.size(); ++arm) {
      if (table_.lacks({arm, seed})) return;
    }
    if (test_) test_->add(adjuster_.next_difference(outcomes_on(seed)));
  }
}

CountedGames counted_games(const GameTable& table) {
  const Plan& plan = table.plan();
  CountedGames all;
  for (const ArmPlan& arm : plan.arms) all.arms.push_back({arm.name});
  for (std::size_t number = 0; number < plan.stages().size(); ++number) {
    const StageProgress stage(table, number);
    const SeedRange seeds = stage.counted();
    if (!stage.finished())
      throw UserError("a game is missing on the seed " + seed_text(seeds.end()));
    for (std::size_t arm = 0; arm < plan.arms.size(); ++arm) {
      std::vector<GameRecord> games(plan.arms[arm].games.value_or(seeds.count));
      for (std::uint64_t i = 0; i < games.size(); ++i) games[i] = table.at({arm, seeds[i]});
      plan.arms[arm].add_stage(std::move(games), all.arms[arm]);
    }
    if (const auto& test = stage.test()) all.stages.push_back({seeds, *test});
    if (!stage.passed()) break;
  }
  return all;
}

}  // namespace drop7
