#include "screen/players.h"

#include <fmt/format.h>

#include "base/runtime/parallel.h"
#include "play/fingerprint.h"
#include "screen/open_screen.h"
#include "search/named/names.h"
#include "search/named/recorded.h"

namespace drop7 {

Experiment as_planned(Experiment experiment, const Plan& plan) {
  reading(experiment.file.string(), [&] {
    for (std::size_t i = 0; i < std::min(experiment.arms.size(), plan.arms.size()); ++i) {
      ArmSpec& arm = experiment.arms[i];
      arm.policy = as_recorded(arm.policy, plan.arms[i].policy);
      if (plan.is_early) state_early_defaults(arm, plan.arms[i]);
    }
    if (experiment.judge && plan.judge)
      experiment.judge = as_recorded(*experiment.judge, *plan.judge);
  });
  return experiment;
}

Players::Players(Experiment experiment, bool allow_protected_seeds)
    : experiment_(std::move(experiment)) {
  const std::string file = experiment_.file.string();
  const Design& design = plan_.design = experiment_.design;
  plan_.study = experiment_.study;
  if (const std::optional<PolicySpec>& spec = experiment_.judge) {
    judge_ = reading(file + ": the judge", [&] { return load_judge(*spec, design.judge_depth); });
    plan_.judge = judge_.info;
  }
  for (const ArmSpec& spec : experiment_.arms) {
    owned_.push_back(reading(fmt::format("{}: line {}", file, spec.line),
                             [&] { return make_policy(spec.policy); }));
    policies_.push_back(owned_.back().get());
    ArmPlan arm{spec.name, policies_.back()->info(), spec.policy.effort};
    if (plan_.judge) arm.beta = spec.beta.value_or(arm.policy.usual_beta);
    if (plan_.judge && !spec.beta)
      arm.beta_rule = design.sequential_effect ? BetaRule::kEarlierGames : BetaRule::kOtherGames;
    if (spec.seeds_read)
      std::ranges::copy(*spec.seeds_read, std::back_inserter(arm.policy.seeds_read));
    arm.games = spec.games;
    plan_.arms.push_back(std::move(arm));
  }
  settings_ = {design.move_cap, judge_.leaf.get(), allow_protected_seeds};
  settings_.judge_depth = design.judge_depth;
}

Plan Players::plan(const SeedRange& seeds) const {
  Plan plan = plan_;
  plan.seeds = seeds;
  plan.text = to_json(plan_node(plan));
  return plan;
}

Plan Players::plan_as_in(const Plan& stored) const {
  Plan now = plan(experiment_.seeds.value_or(SeedRange{stored.seeds.start, experiment_.games}));
  if (now.judge && stored.judge) now.judge = worded_as(*stored.judge, *now.judge);
  for (std::size_t i = 0; i < std::min(now.arms.size(), stored.arms.size()); ++i) {
    const ArmPlan& was = stored.arms[i];
    ArmPlan& arm = now.arms[i];
    arm.policy = worded_as(was.policy, arm.policy);
    if (arm.beta_rule != BetaRule::kFixed && was.beta_rule != BetaRule::kFixed) arm.beta = was.beta;
  }
  return now;
}

Fingerprints Players::fingerprints(int threads) const {
  Fingerprints fingerprints;
  fingerprints.arms.resize(policies_.size());
  parallel_for(threads, policies_.size(), [&](std::uint64_t arm) {
    fingerprints.arms[arm] = fingerprint_of(*policies_[arm]);
  });
  if (judge_.leaf) fingerprints.judge = fingerprint_of(judge_);
  return fingerprints;
}

void Players::require_fingerprints(const Fingerprints& recorded, int threads) const {
  constexpr const char* kChanged =
      " is not the player that began this run: its behaviour on fixed positions has changed";
  require_same_rules(recorded, {});
  parallel_for(threads, policies_.size(), [&](std::uint64_t arm) {
    if (!matches_fingerprint(*policies_[arm], recorded.of_arm(arm)))
      throw UserError("the arm " + in_quotes(plan_.arms[arm].name) + kChanged);
  });
  if (judge_.leaf && !agree(fingerprint_of(judge_), recorded.judge))
    throw UserError(std::string("the judge") + kChanged);
}

std::vector<SeedRange> Players::seeds_read() const {
  std::vector<SeedRange> read = experiment_.tuned_on;
  std::ranges::copy(judge_.info.seeds_read, std::back_inserter(read));
  for (const ArmPlan& arm : plan_.arms)
    std::ranges::copy(arm.policy.seeds_read, std::back_inserter(read));
  return read;
}

}  // namespace drop7
