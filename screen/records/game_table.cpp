#include "screen/records/game_table.h"

namespace drop7 {

GameTable::GameTable(const Plan& plan) : plan_(plan), games_(plan.seeds.count * plan.arms.size()) {}

void GameTable::put(std::size_t arm, const GameRecord& game) {
  if (arm >= plan_.arms.size() || !plan_.seeds.overlaps({game.seed, 1}) ||
      !plan_.plays(arm, game.seed)) {
    throw UserError("a stored game on " + seed_text(game.seed) + " is not in the plan");
  }
  games_[index_of({arm, game.seed})] = game;
}

bool GameTable::has_all_arms(std::uint32_t seed) const {
  for (std::size_t arm = 0; arm < plan_.arms.size(); ++arm) {
    if (plan_.plays(arm, seed) && !has({arm, seed})) return false;
  }
  return true;
}

std::vector<ArmGames> GameTable::collect(const std::vector<SeedRange>& ranges) const {
  std::vector<ArmGames> arms;
  for (const ArmPlan& plan : plan_.arms) {
    ArmGames arm{plan.name};
    for (const SeedRange& seeds : ranges) {
      std::vector<GameRecord> games(plan.games.value_or(seeds.count));
      for (std::uint64_t i = 0; i < games.size(); ++i) games[i] = at({arms.size(), seeds[i]});
      plan.add_stage(std::move(games), arm);
    }
    arms.push_back(std::move(arm));
  }
  return arms;
}

std::size_t GameTable::index_of(const Job& job) const {
  return (job.seed - plan_.seeds.start) * plan_.arms.size() + job.arm;
}

}  // namespace drop7
