#include "records/pool.h"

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
Node conditions_of(const Plan& plan, const std::set<std::string>& arms) {
  const bool adjusted = plan.design.decide_by == Scores::kAdjusted;
  Node node = Node::table({{"move_cap", plan.design.move_cap},
                           {"decide_by", to_text(plan.design.decide_by)},
                           {"judge", adjusted && plan.judge ? policy_node(*plan.judge) : Node()}});
  for (const std::string& name : arms) {
    ArmPlan arm = plan.arms[plan.arm_index(name)];
    if (!adjusted) arm.beta.reset();
    node.add(name, arm_node(arm));
  }
  return node;
}

void require_poolable(const std::vector<Run>& runs, const std::set<std::string>& arms) {
  for (const Run& run : runs) {
    reading("the run on " + to_text(run.plan.seeds), [&] {
      if (run.plan.design.sequential_effect) {
        throw UserError("it is sequential, and its stopping rule would bias a pooled mean");
      }
      const auto place =
          first_difference(conditions_of(runs.front().plan, arms), conditions_of(run.plan, arms));
      if (place) throw UserError("it differs from the first in " + *place);
      for (const Run* other = runs.data(); other != &run; ++other) {
        if (other->plan.seeds.overlaps(run.plan.seeds)) {
          throw UserError("it shares seeds with the run on " + to_text(other->plan.seeds));
        }
      }
    });
  }
}

ArmGames joined_games(const std::vector<Run>& runs, const std::string& name) {
  ArmGames joined{name};
  for (const Run& run : runs) {
    const ArmGames& arm = run.arms[find_arm(run.arms, name)];
    joined.beta = arm.beta;
    joined.games.insert(joined.games.end(), arm.games.begin(), arm.games.end());
  }
  std::sort(joined.games.begin(), joined.games.end(),
            [](const GameRecord& a, const GameRecord& b) { return a.seed < b.seed; });
  return joined;
}

}  // namespace

PooledContrast pool(const std::vector<Run>& runs, const std::string& name) {
  const Design& design = runs.at(0).plan.design;
  const ContrastPlan contrast = find_contrast(design, name);
  std::set<std::string> names(contrast.candidate.begin(), contrast.candidate.end());
  names.insert(contrast.reference.begin(), contrast.reference.end());
  require_poolable(runs, names);

  std::vector<ArmGames> arms;
  arms.reserve(names.size());
  for (const std::string& arm : names) arms.push_back(joined_games(runs, arm));
  PooledContrast result{
      {}, compare_arms(arms, contrast, design.decide_by, design.bootstrap), design.decide_by};
  for (const Run& run : runs) {
    result.blocks.push_back(
        compare_arms(run.arms, contrast, design.decide_by, run.plan.design.bootstrap));
    result.blocks.back().name = to_text(run.plan.seeds);
    result.pooled.gate.sound_decisions &= result.blocks.back().gate.sound_decisions;
    result.fresh &= run.opening.fresh();
  }
  return result;
}

}  // namespace drop7
