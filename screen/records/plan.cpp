#include "screen/records/plan.h"

#include <fmt/format.h>

#include <map>

#include "play/luck.h"

namespace drop7 {
namespace {

constexpr const char* kPlanFormat = "drop7-preregistration";
constexpr int kPlanVersion = 4;

// Before version 4 arms never shared a beta. Before version 3 a policy's name had no settings, so
// its full name gets those that set it apart from its namesakes.
void upgrade(Plan& plan, std::int64_t version) {
  for (ContrastPlan& contrast : plan.design.contrasts) contrast.shares_betas = version >= 4;
  plan.is_early = version < 3;
  for (ArmPlan& arm : plan.arms) {
    const PolicyInfo& own = arm.policy;
    std::map<std::string, double> settings;
    std::string model;
    for (const ArmPlan& other : plan.arms) {
      if (other.policy.name != own.name) continue;
      std::ranges::set_difference(own.parameters, other.policy.parameters,
                                  std::inserter(settings, settings.end()));
      if (other.policy.model_sha256 != own.model_sha256) model = own.model_sha256;
    }
    const std::string effort = own.name.substr(without_effort(own.name).size());
    arm.policy_name = plan.is_early ? own.plays + effort + name_ending(settings, model) : own.name;
  }
}

}  // namespace

void describe(Keys& keys, ArmPlan& arm) {
  keys("name", arm.name);
  keys("policy", arm.policy);
  keys("effort", arm.effort);
  keys("beta", arm.beta, 0, kMaxBeta);
  keys.optional("beta_rule", arm.beta_rule);
  keys("games", arm.games);
}

void describe(Keys& keys, Plan& plan) {
  keys.format(kPlanFormat, kPlanVersion);
  keys("seeds", plan.seeds);
  keys("judge", plan.judge);
  keys("arm", plan.arms);
  if (keys.is_reading() || plan.study) keys("study", plan.study);
}

void ArmPlan::add_stage(std::vector<GameRecord> stage, ArmGames& arm) const {
  if (beta) set_betas(stage, beta_rule, *beta);
  stage.insert(stage.begin(), arm.games.begin(), arm.games.end());
  arm.games = std::move(stage);
  arm.beta_rule = beta_rule;
  if (beta) arm.beta = typical_beta(arm.games, beta_rule, *beta);
}

std::vector<SeedRange> Plan::stages() const {
  if (!design.sequential_effect) return {seeds};
  const std::uint64_t half = seeds.count / 2;
  return {{seeds.start, half}, {seeds[half], seeds.count - half}};
}

Node plan_node(const Plan& plan) {
  Node node = to_node(plan);
  node.add_all(to_node(plan.design));
  return node;
}

Plan parse_plan(const std::string& json) {
  const Node root = parse_json(json);
  auto plan = from_node<Plan>(root);
  plan.text = json;
  plan.design = read_design(root, read_arm_names(root.at("arm")));
  require_screen_size(root.at("seeds"), plan.seeds.count, plan.arms.size());
  if (plan.design.decide_by == Scores::kAdjusted) root.at("judge");
  for (std::size_t i = 0; const Node& arm : root.at("arm").items()) {
    if (plan.judge) arm.at("beta");
    plan.arms[i++].games = read_arm_games(arm, plan.design, plan.seeds.count);
  }
  upgrade(plan, root.at("version").integer());
  return plan;
}

void describe(Keys& keys, Attempt& attempt) {
  keys("contrast", attempt.contrast);
  keys("run", attempt.run, 1);
  keys("seeds", attempt.seeds);
  keys("outcome", attempt.outcome);
}

std::vector<Attempt> attempts_at(const std::string& contrast, std::vector<Attempt> all) {
  std::erase_if(all, [&](const Attempt& attempt) { return attempt.contrast != contrast; });
  return all;
}

std::string attempts_text(const std::vector<Attempt>& attempts) {
  constexpr std::size_t kMostNamed = 8;
  std::map<std::string, int> counts;
  std::vector<std::string> runs;
  for (const Attempt& attempt : attempts) {
    ++counts[attempt.outcome];
    if (attempt.run && runs.size() <= kMostNamed)
      runs.push_back(runs.size() < kMostNamed ? std::to_string(*attempt.run) : "…");
  }
  std::string outcomes;
  for (const auto& [outcome, count] : counts)
    outcomes += fmt::format("{}{} {}", outcomes.empty() ? "" : ", ", count, outcome);
  return fmt::format("{} at the same arms ({}{})", counted(attempts.size(), "attempt"), outcomes,
                     runs.empty() ? "" : "; in the register: " + join(runs, ", "));
}

void Opening::add_reasons(const std::vector<std::string>& reasons) {
  for (const std::string& reason : reasons) {
    if (std::ranges::count(read_before, reason) == 0) read_before.push_back(reason);
  }
}

void describe(Keys& keys, Opening& opening) {
  const int version = keys.format("drop7-opening", 2);
  keys("plan_sha256", opening.plan_sha256);
  keys("time", opening.time);
  keys("lease", opening.lease);
  keys("read_before", opening.read_before);
  keys("gates", opening.checks);
  if (version == 1) {
    opening.fingerprints = {"1.0.0", "hardcore-1"};
    return;
  }
  keys("conduct", opening.fingerprints);
  keys("attempts", opening.attempts);
}

}  // namespace drop7
