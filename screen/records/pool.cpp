#include "screen/records/pool.h"

#include <fmt/format.h>

#include <set>

namespace drop7 {
namespace {

ContrastPlan find_contrast(const Design& design, const std::string& name) {
  std::vector<std::string> names;
  for (ContrastPlan contrast : design.contrasts) {
    contrast.shares_betas = true;  // a pool is a new reading, whatever its runs' plans did
    if (contrast.name == name || (name.empty() && design.contrasts.size() == 1)) return contrast;
    names.push_back(in_quotes(contrast.name));
  }
  if (names.empty()) throw UserError("the first run has no contrast to pool");
  throw UserError("name one of the first run's contrasts with --contrast: " + join(names, ", "));
}

// All that must be the same for two blocks' differences to measure one thing.
Node conditions_of(const Plan& plan, const ContrastPlan& contrast, bool with_betas) {
  const bool adjusted = plan.design.decide_by == Scores::kAdjusted;
  Node node =
      Node::table({{"move_cap", plan.design.move_cap},
                   {"decide_by", to_text(plan.design.decide_by)},
                   {"judge_depth", adjusted ? plan.design.judge_depth : 1},
                   {"judge", adjusted && plan.judge ? player_identity(*plan.judge) : Node()}});
  for (const std::string& name : contrast.arms()) {
    const ArmPlan& arm = arm_named(plan.arms, name);
    node.add(name, Node::table({{"policy", player_identity(arm.policy)},
                                {"beta", adjusted && with_betas ? arm.beta : std::nullopt},
                                {"games", arm.games}}));
  }
  return node;
}

void require_poolable(const Run& run, const Run& earlier, const ContrastPlan& contrast) {
  // A fitted beta differs from block to block by design.
  const auto has_fixed_betas = [](const Plan& plan) {
    return std::ranges::count(plan.arms, BetaRule::kFixed, &ArmPlan::beta_rule) ==
           std::ssize(plan.arms);
  };
  const bool with_betas = has_fixed_betas(run.plan) && has_fixed_betas(earlier.plan);
  const std::string other = "the run on " + to_text(earlier.plan.seeds);
  if (const auto found = first_difference(conditions_of(earlier.plan, contrast, with_betas),
                                          conditions_of(run.plan, contrast, with_betas)))
    throw UserError(fmt::format("it differs from {} in {}", other, found->place));
  require_same_rules(run.opening.fingerprints, earlier.opening.fingerprints);
  for (const std::string& name : contrast.arms()) {
    if (!agree(run.opening.fingerprints.of_arm(find_arm(run.plan.arms, name)),
               earlier.opening.fingerprints.of_arm(find_arm(earlier.plan.arms, name))))
      throw UserError(fmt::format("{} is another player than in {}: its behaviour differs",
                                  in_quotes(name), other));
  }
  if (earlier.plan.seeds.overlaps(run.plan.seeds)) throw UserError("it shares seeds with " + other);
}

// Each block once. A run on seeds that are pooled adds no evidence, so it is not missed.
std::vector<Attempt> left_out_of(const std::vector<Run>& runs, const std::string& contrast,
                                 std::vector<Attempt> attempts) {
  for (const Run& run : runs) std::ranges::copy(run.opening.attempts, std::back_inserter(attempts));
  std::vector<Attempt> missing;
  for (const Attempt& attempt : attempts_at(contrast, attempts)) {
    const bool pooled = std::ranges::any_of(runs, [&](const Run& run) {
      return run.plan.seeds.start <= attempt.seeds.start &&
             attempt.seeds.end() <= run.plan.seeds.end();
    });
    if (!pooled && std::ranges::count(missing, attempt.seeds, &Attempt::seeds) == 0)
      missing.push_back(attempt);
  }
  return missing;
}

}  // namespace

PooledContrast pool(const std::vector<Run>& runs, const std::string& name,
                    const std::vector<Attempt>& known) {
  const Design& design = runs.at(0).plan.design;
  const ContrastPlan contrast = find_contrast(design, name);
  PooledContrast result{.pooled = {}, .left_out = left_out_of(runs, contrast.name, known)};
  for (const Run& run : runs) {
    reading("the run on " + to_text(run.plan.seeds), [&] {
      if (run.plan.design.sequential_effect)
        throw UserError("it is sequential, and its stopping rule would bias a pooled mean");
      for (const Run& earlier : std::span(runs.data(), &run))
        require_poolable(run, earlier, contrast);
    });
    result.blocks.push_back(
        compare_arms(run.arms, contrast, design.deciding(contrast), run.plan.design.bootstrap));
    result.blocks.back().name = to_text(run.plan.seeds);
    result.family = std::max(result.family, run.plan.design.family_of(contrast));
    if (result.obstacle.empty()) result.obstacle = bar_to_adopting(run.plan, contrast);
    result.fresh &= run.opening.fresh();
  }

  const std::vector<std::string> names = contrast.arms();
  std::vector<ArmGames> joined;
  for (const std::string& arm : std::set(names.begin(), names.end())) {
    ArmGames& all = joined.emplace_back(ArmGames{arm});
    bool is_identified = true;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const std::size_t index = find_arm(runs[i].arms, arm);
      const ArmGames& own = runs[i].arms[index];
      all.beta = own.beta;
      all.unplaced_forfeits += forfeits_of(runs[i].arms);  // any arm's fail the gate
      std::copy_n(own.games.begin(), result.blocks[i].contrast.games,
                  std::back_inserter(all.games));
      is_identified &= runs[i].is_identified(index);
    }
    std::ranges::sort(all.games, {}, &GameRecord::seed);
    if (!is_identified) result.unidentified.push_back(arm);
  }
  result.pooled =
      compare_arms(joined, contrast, design.deciding(contrast), design.bootstrap, result.family);
  if (result.obstacle.empty()) result.obstacle = obstacle_to(result.pooled, result.fresh);
  if (result.obstacle.empty() && !result.left_out.empty())
    result.obstacle = "the pool leaves out attempts at the same arms";
  return result;
}

}  // namespace drop7
