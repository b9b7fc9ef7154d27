#include "screen/players.h"

#include <fmt/format.h>

#include "search/policies.h"

namespace drop7 {

Players::Players(const Experiment& experiment, bool allow_protected_seeds) {
  const std::string file = experiment.file.string();
  plan_.design = experiment.design;
  if (experiment.judge) {
    judge_ = reading(file + ": the judge", [&] { return load_leaf(*experiment.judge); });
    plan_.judge = judge_.info;
  }
  for (const ArmSpec& spec : experiment.arms) {
    policies_.push_back(reading(fmt::format("{}: line {}", file, spec.line),
                                [&] { return make_policy(spec.policy); }));
    ArmPlan arm{spec.name, policies_.back()->info(), spec.policy.effort};
    if (experiment.judge) arm.beta = spec.beta.value_or(arm.policy.usual_beta);
    plan_.arms.push_back(std::move(arm));
  }
  settings_ = {experiment.design.move_cap, judge_.leaf.get(), allow_protected_seeds};
}

Plan Players::plan(const SeedRange& seeds) const {
  Plan plan = plan_;
  plan.seeds = seeds;
  return plan;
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
