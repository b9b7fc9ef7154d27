#include "records/game_table.h"

namespace drop7 {

GameTable::GameTable(const Plan& plan) : plan_(plan), games_(plan.seeds.count * plan.arms.size()) {}

void GameTable::put(std::size_t arm, const GameRecord& game) {
  if (arm >= plan_.arms.size() || !plan_.seeds.overlaps({game.seed, 1})) {
    throw UserError("a stored game on " + seed_text(game.seed) + " is not in the plan");
  }
  games_[index_of({arm, game.seed})] = game;
}

bool GameTable::has_all_arms(std::uint32_t seed) const {
  for (std::size_t arm = 0; arm < plan_.arms.size(); ++arm) {
    if (!has({arm, seed})) return false;
  }
  return true;
}

std::vector<ArmGames> GameTable::collect(const std::vector<SeedRange>& ranges) const {
  std::vector<ArmGames> arms;
  for (const ArmPlan& plan : plan_.arms) {
    ArmGames arm{plan.name, plan.beta};
    for (const SeedRange& seeds : ranges) {
      for (std::uint64_t i = 0; i < seeds.count; ++i) {
        arm.games.push_back(games_[index_of({arms.size(), seeds[i]})].value());
      }
    }
    arms.push_back(std::move(arm));
  }
  return arms;
}

double GameTable::difference(const ContrastPlan& contrast, std::uint32_t seed) const {
  return paired_scores(collect({{seed, 1}}), contrast, plan_.design.decide_by)
      .differences()
      .front();
}

std::size_t GameTable::index_of(const Job& job) const {
  return (job.seed - plan_.seeds.start) * plan_.arms.size() + job.arm;
}

}  // namespace drop7
