#include "screen/records/pool.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text/text.h"

namespace drop7 {
namespace {

ContrastPlan find_contrast(const Design& design, const std::string& name) {
  if (name.empty() && design.contrasts.size() == 1) return design.contrasts.front();
  std::vector<std::string> names;
  for (const ContrastPlan& contrast : design.contrasts) {
    if (contrast.name == name) return contrast;
    names.push_back(in_quotes(contrast.name));
  }
  if (names.empty()) throw UserError("the first run has no contrast to pool");
  throw UserError("name one of the first run's contrasts with --contrast: " + join(names, ", "));
}

// All that must be the same for two blocks' differences to measure one thing.
Node conditions_of(const Plan& plan, const std::set<std::string>& arms, bool with_betas) {
  const bool adjusted = plan.design.decide_by == Scores::kAdjusted;
  Node node =
      Node::table({{"move_cap", plan.design.move_cap},
                   {"decide_by", to_text(plan.design.decide_by)},
                   {"judge_depth", adjusted ? plan.design.judge_depth : 1},
                   {"judge", adjusted && plan.judge ? player_identity(*plan.judge) : Node()}});
  for (const std::string& name : arms) {
    const ArmPlan& arm = plan.arms[plan.arm_index(name)];
    node.add(name, Node::table({{"policy", player_identity(arm.policy)},
                                {"beta", adjusted && with_betas ? arm.beta : std::nullopt},
                                {"games", arm.games}}));
  }
  return node;
}

void require_same_players(const Run& run, const Run& other, const std::set<std::string>& arms) {
  const Conduct& ours = run.opening.conduct;
  const Conduct& theirs = other.opening.conduct;
  require_same_rules(ours, theirs);
  for (const std::string& name : arms) {
    if (agree(ours.of_arm(run.plan.arm_index(name)), theirs.of_arm(other.plan.arm_index(name))))
      continue;
    throw UserError(fmt::format("{} is another player than in the run on {}: its behaviour differs",
                                in_quotes(name), to_text(other.plan.seeds)));
  }
}

void require_poolable(const std::vector<Run>& runs, const std::set<std::string>& arms) {
  // A fitted beta differs from block to block by design.
  const bool all_fixed = std::ranges::all_of(runs, [](const Run& run) {
    return std::ranges::all_of(
        run.plan.arms, [](const ArmPlan& arm) { return arm.beta_rule == BetaRule::kFixed; });
  });
  for (const Run& run : runs) {
    reading("the run on " + to_text(run.plan.seeds), [&] {
      if (run.plan.design.sequential_effect) {
        throw UserError("it is sequential, and its stopping rule would bias a pooled mean");
      }
      const auto place = first_difference(conditions_of(runs.front().plan, arms, all_fixed),
                                          conditions_of(run.plan, arms, all_fixed));
      if (place) throw UserError("it differs from the first in " + *place);
      for (const Run* other = runs.data(); other != &run; ++other) {
        require_same_players(run, *other, arms);
        if (other->plan.seeds.overlaps(run.plan.seeds)) {
          throw UserError("it shares seeds with the run on " + to_text(other->plan.seeds));
        }
      }
    });
  }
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

std::string obstacle_to_pooling(const PooledContrast& result) {
  if (!result.pooled.gate.passes()) return "the gate fails";
  if (verdict_of(result.pooled.contrast.corrected) != Verdict::kSupported)
    return "the corrected bounds are not above 0";
  if (!result.fresh) return "the seeds are not fresh";
  return result.left_out.empty() ? "" : "the pool leaves out attempts at the same arms";
}

// Of each run, only those that every arm of the contrast played.
ArmGames joined_games(const std::vector<Run>& runs, const std::string& name,
                      const std::set<std::string>& names) {
  ArmGames joined{name};
  for (const Run& run : runs) {
    const ArmGames& arm = run.arms[find_arm(run.arms, name)];
    joined.beta = arm.beta;
    std::size_t count = arm.games.size();
    for (const std::string& other : names)
      count = std::min(count, run.arms[find_arm(run.arms, other)].games.size());
    std::copy_n(arm.games.begin(), count, std::back_inserter(joined.games));
  }
  std::sort(joined.games.begin(), joined.games.end(),
            [](const GameRecord& a, const GameRecord& b) { return a.seed < b.seed; });
  return joined;
}

}  // namespace

PooledContrast pool(const std::vector<Run>& runs, const std::string& name,
                    const std::vector<Attempt>& known) {
  const Design& design = runs.at(0).plan.design;
  const ContrastPlan contrast = find_contrast(design, name);
  const std::set<std::string> names = contrast.arms();
  std::size_t family = 1;
  for (const Run& run : runs) family = std::max(family, run.plan.design.contrasts.size());
  require_poolable(runs, names);

  std::vector<ArmGames> arms;
  arms.reserve(names.size());
  for (const std::string& arm : names) arms.push_back(joined_games(runs, arm, names));
  PooledContrast result{{},
                        compare_arms(arms, contrast, design.decide_by, design.bootstrap, family),
                        design.decide_by,
                        true,
                        family,
                        left_out_of(runs, contrast.name, known)};
  for (const Run& run : runs) {
    result.blocks.push_back(
        compare_arms(run.arms, contrast, design.decide_by, run.plan.design.bootstrap));
    result.blocks.back().name = to_text(run.plan.seeds);
    result.pooled.gate.sound_decisions &= result.blocks.back().gate.sound_decisions;
    result.fresh &= run.opening.fresh();
  }
  for (const std::string& arm : names) {
    const auto identifies = [&](const Run& run) {
      return run.is_identified(run.plan.arm_index(arm));
    };
    if (!std::ranges::all_of(runs, identifies)) result.unidentified.push_back(arm);
  }
  result.obstacle = obstacle_to_pooling(result);
  return result;
}

}  // namespace drop7
