#include "records/plan.h"

#include <algorithm>

#include "play/luck.h"

namespace drop7 {
namespace {

constexpr const char* kPlanFormat = "drop7-preregistration";
constexpr int kPlanVersion = 2;  // 1 has no fitted betas, judge_depth, targets or shorter arms

PolicyInfo read_policy(const Node& node) {
  PolicyInfo policy{node.at("name").text(), node.at("model_sha256").text()};
  for (const Node& seeds : node.at("seeds_read").items()) {
    policy.seeds_read.push_back(seeds.parsed(parse_seed_range));
  }
  for (const Node& parameter : node.at("parameters").members()) {
    policy.parameters[parameter.key()] = parameter.real();
  }
  policy.repeatable = node.at("repeatable").boolean();
  return policy;
}

}  // namespace

void ArmPlan::add_stage(std::vector<GameRecord> stage, ArmGames& arm) const {
  if (beta) set_betas(stage, beta_rule, *beta);
  if (arm.games.empty()) {
    arm.games = std::move(stage);
  } else {
    arm.games.insert(arm.games.end(), stage.begin(), stage.end());
  }
  arm.beta_rule = beta_rule;
  if (beta) arm.beta = typical_beta(arm.games, beta_rule, *beta);
}

bool same_policy(const PolicyInfo& a, const PolicyInfo& b) {
  return a.name == b.name && a.model_sha256 == b.model_sha256 && a.parameters == b.parameters;
}

std::vector<SeedRange> Plan::stages() const {
  if (!design.sequential_effect) return {seeds};
  const std::uint64_t half = seeds.count / 2;
  return {{seeds.start, half}, {seeds[half], seeds.count - half}};
}

std::size_t Plan::arm_index(std::string_view name) const {
  std::vector<std::string> names;
  names.reserve(arms.size());
  for (const ArmPlan& arm : arms) names.push_back(arm.name);
  return find_arm(names, name);
}

Node policy_node(const PolicyInfo& policy) {
  Node node = Node::table({{"name", policy.name},
                           {"model_sha256", policy.model_sha256},
                           {"repeatable", policy.repeatable}});
  Node& seeds_read = node.add("seeds_read", Node::list());
  for (const SeedRange& seeds : policy.seeds_read) seeds_read.push(to_text(seeds));
  Node& parameters = node.add("parameters", Node::table());
  for (const auto& [name, value] : policy.parameters) parameters.add(name, value);
  return node;
}

Node arm_node(const ArmPlan& arm) {
  Node node = Node::table({{"name", arm.name},
                           {"policy", policy_node(arm.policy)},
                           {"effort", arm.effort},
                           {"beta", arm.beta}});
  if (arm.beta_rule != BetaRule::kFixed) node.add("beta_rule", to_text(arm.beta_rule));
  if (arm.games) node.add("games", arm.games);
  return node;
}

std::string plan_json(const Plan& plan) {
  // The lowest version that holds the plan, so that its hash is the same in every release.
  const bool is_newer = plan.design.judge_depth != 1 || !plan.design.targets.empty() ||
                        std::ranges::any_of(plan.arms, [](const ArmPlan& arm) {
                          return arm.beta_rule != BetaRule::kFixed || arm.games;
                        });
  Node root = Node::table({{"format", kPlanFormat},
                           {"version", is_newer ? kPlanVersion : 1},
                           {"seeds", to_text(plan.seeds)},
                           {"judge", plan.judge ? policy_node(*plan.judge) : Node()}});
  Node& arms = root.add("arm", Node::list());
  for (const ArmPlan& arm : plan.arms) arms.push(arm_node(arm));
  add_design(root, plan.design);
  return to_json(root);
}

Plan parse_plan(std::string_view json) {
  const Node root = parse_json(json);
  root.require_format(kPlanFormat, kPlanVersion);
  const std::vector<std::string> names = read_arm_names(root.at("arm"));
  Plan plan{read_design(root, names), root.at("seeds").parsed(parse_seed_range), {}, {}};
  require_screen_size(root.at("seeds"), plan.seeds.count, names.size());
  if (root.find("judge") != nullptr || plan.design.decide_by == Scores::kAdjusted) {
    plan.judge = read_policy(root.at("judge"));
  }
  for (const Node& node : root.at("arm").items()) {
    ArmPlan arm{names[plan.arms.size()], read_policy(node.at("policy")), node.at("effort").text()};
    if (plan.judge) arm.beta = node.at("beta").real(0, kMaxBeta);
    if (const Node* rule = node.find("beta_rule")) arm.beta_rule = read_beta_rule(*rule);
    arm.games = read_arm_games(node, plan.design, plan.seeds.count);
    plan.arms.push_back(std::move(arm));
  }
  return plan;
}

Node plan_identity(const Plan& plan) {
  const Node whole = parse_json(plan_json(plan));
  Node identity = Node::table();
  for (const Node& member : whole.members()) {
    if (member.key() != "version")
      identity.add(member.key(), member);  // which follows from the rest
  }
  return identity;
}

}  // namespace drop7
