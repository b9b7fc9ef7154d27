#include "screen/players.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/runtime/parallel.h"
#include "base/text/text.h"
#include "play/behaviour.h"
#include "search/named/judge.h"
#include "search/policies.h"

namespace drop7 {

Players::Players(const Experiment& experiment, bool allow_protected_seeds) {
  const std::string file = experiment.file.string();
  plan_.design = experiment.design;
  if (experiment.judge) {
    judge_ = reading(file + ": the judge",
                     [&] { return load_judge(*experiment.judge, experiment.design.judge_depth); });
    plan_.judge = judge_.info;
  }
  for (const ArmSpec& spec : experiment.arms) {
    policies_.push_back(reading(fmt::format("{}: line {}", file, spec.line),
                                [&] { return make_policy(spec.policy); }));
    ArmPlan arm{spec.name, policies_.back()->info(), spec.policy.effort};
    if (experiment.judge) arm.beta = spec.beta.value_or(arm.policy.usual_beta);
    if (experiment.judge && !spec.beta)
      arm.beta_rule =
          experiment.design.sequential_effect ? BetaRule::kEarlierGames : BetaRule::kOtherGames;
    if (spec.seeds_read)
      std::ranges::copy(*spec.seeds_read, std::back_inserter(arm.policy.seeds_read));
    arm.games = spec.games;
    plan_.arms.push_back(std::move(arm));
  }
  settings_ = {experiment.design.move_cap, judge_.leaf.get(), allow_protected_seeds};
  settings_.judge_depth = experiment.design.judge_depth;
}

Plan Players::plan(const SeedRange& seeds) const {
  Plan plan = plan_;
  plan.seeds = seeds;
  return plan;
}

Plan Players::plan_as_in(const Plan& stored, const SeedRange& seeds) const {
  Plan plan = this->plan(seeds);
  if (plan.judge && stored.judge) plan.judge = worded_as(*stored.judge, *plan.judge);
  for (std::size_t i = 0; i < std::min(plan.arms.size(), stored.arms.size()); ++i) {
    const ArmPlan& was = stored.arms[i];
    ArmPlan& arm = plan.arms[i];
    arm.policy = worded_as(was.policy, arm.policy);
    // The first release fixed every beta, at the usual one unless it was given.
    const bool was_usual = was.beta_rule != BetaRule::kFixed || is_early_record(was.policy);
    if (arm.beta_rule == BetaRule::kFixed || !was_usual) continue;
    arm.beta = was.beta;
    arm.beta_rule = was.beta_rule;
  }
  return plan;
}

Conduct Players::conduct(int threads) const {
  Conduct conduct;
  conduct.arms.resize(policies_.size());
  parallel_for(threads, policies_.size(),
               [&](std::uint64_t arm) { conduct.arms[arm] = behaviour_of(*policies_[arm]); });
  if (judge_.leaf) conduct.judge = behaviour_of(judge_);
  return conduct;
}

void Players::require_conduct(const Conduct& recorded, int threads) const {
  require_same_rules(recorded, {});
  const auto require = [](bool same, const std::string& subject) {
    if (!same)
      throw UserError(
          subject +
          " is not the player that began this run: its behaviour on fixed positions has changed");
  };
  parallel_for(threads, policies_.size(), [&](std::uint64_t arm) {
    require(still_behaves(*policies_[arm], recorded.of_arm(arm)),
            "the arm " + in_quotes(plan_.arms[arm].name));
  });
  if (judge_.leaf) require(agree(behaviour_of(judge_), recorded.judge), "the judge");
}

std::vector<SeedRange> Players::seeds_read() const {
  std::vector<SeedRange> read = judge_.info.seeds_read;
  for (const ArmPlan& arm : plan_.arms) {
    read.insert(read.end(), arm.policy.seeds_read.begin(), arm.policy.seeds_read.end());
  }
  return read;
}

std::vector<const Policy*> Players::policies() const {
  std::vector<const Policy*> all;
  all.reserve(policies_.size());
  for (const auto& policy : policies_) all.push_back(policy.get());
  return all;
}

}  // namespace drop7
