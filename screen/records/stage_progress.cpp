#include "screen/records/stage_progress.h"

namespace drop7 {

StageProgress::StageProgress(const Plan& plan, std::size_t stage, const GameTable& table,
                             const Shard& shard)
    : plan_(plan),
      table_(table),
      shard_(shard),
      seeds_(plan.stages().at(stage)),
      fits_(plan.arms.size()) {
  if (plan.design.sequential_effect)
    test_.emplace(kStages.at(stage), *plan.design.sequential_effect);
  catch_up();
}

double StageProgress::next_difference(std::uint32_t seed) {
  std::vector<ArmGames> arms;
  for (const ArmPlan& arm : plan_.arms) {
    BetaFit& fit = fits_[arms.size()];
    GameRecord game = table_.at({arms.size(), seed});
    game.beta =
        arm.beta_rule == BetaRule::kFixed ? arm.beta.value_or(0) : fit.beta(arm.beta.value_or(0));
    fit.add(static_cast<double>(game.score), game.luck);
    arms.push_back({arm.name, arm.beta, {game}});
  }
  return paired_scores(arms, plan_.design.contrasts.front(), plan_.design.decide_by)
      .differences()
      .front();
}

void StageProgress::catch_up() {
  for (; !finished(); ++counted_) {
    const std::uint32_t seed = seeds_[counted_];
    if (!shard_.holds(plan_.seeds, seed)) continue;
    if (!table_.has_all_arms(seed)) return;
    if (test_) test_->add(next_difference(seed));
  }
}

std::vector<StageProgress> finished_stages(const Plan& plan, const GameTable& table) {
  std::vector<StageProgress> stages;
  do {
    const StageProgress& stage = stages.emplace_back(plan, stages.size(), table);
    if (!stage.finished()) {
      throw UserError("a game is missing on the seed " + seed_text(stage.counted().end()));
    }
  } while (stages.back().passed() && stages.size() < plan.stages().size());
  return stages;
}

std::vector<ArmGames> counted_games(const Plan& plan, const GameTable& table) {
  std::vector<SeedRange> ranges;
  for (const StageProgress& stage : finished_stages(plan, table)) ranges.push_back(stage.counted());
  return table.collect(ranges);
}

}  // namespace drop7
