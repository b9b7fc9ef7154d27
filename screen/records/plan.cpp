#include "screen/records/plan.h"

#include <algorithm>
#include <iterator>

#include "play/luck.h"

namespace drop7 {
namespace {

constexpr const char* kPlanFormat = "drop7-preregistration";
// 2 has early records of its players, and 1 also no fitted betas, judge_depth, targets or shorter
// arms.
constexpr int kPlanVersion = 3;

// The lowest that holds the plan, so that a stored plan keeps its hash.
int version_of(const Plan& plan) {
  const auto any_arm = [&](auto holds) { return std::ranges::any_of(plan.arms, holds); };
  if (any_arm([](const ArmPlan& arm) { return !is_early_record(arm.policy); })) return kPlanVersion;
  const bool is_second =
      plan.design.judge_depth != 1 || !plan.design.targets.empty() ||
      any_arm([](const ArmPlan& arm) { return arm.beta_rule != BetaRule::kFixed || arm.games; });
  return is_second ? 2 : 1;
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

// An early record's name has no settings, so those that set it apart from its namesakes are added.
std::string Plan::label(std::size_t arm) const {
  const PolicyInfo& own = arms.at(arm).policy;
  if (!is_early_record(own)) return own.name;
  std::map<std::string, double> settings;
  std::string model;
  for (const ArmPlan& other : arms) {
    if (other.policy.name != own.name) continue;
    std::ranges::set_difference(own.parameters, other.policy.parameters,
                                std::inserter(settings, settings.end()));
    if (other.policy.model_sha256 != own.model_sha256) model = own.model_sha256;
  }
  return search_in(own) + own.name.substr(without_effort(own.name).size()) +
         label_ending(settings, model);
}

std::string plan_json(const Plan& plan) {
  Node root = Node::table({{"format", kPlanFormat},
                           {"version", version_of(plan)},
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
    plan.judge = read_policy_node(root.at("judge"));
  }
  for (const Node& node : root.at("arm").items()) {
    ArmPlan arm{names[plan.arms.size()], read_policy_node(node.at("policy")),
                node.at("effort").text()};
    if (plan.judge) arm.beta = node.at("beta").real(0, kMaxBeta);
    if (const Node* rule = node.find("beta_rule")) arm.beta_rule = read_beta_rule(*rule);
    arm.games = read_arm_games(node, plan.design, plan.seeds.count);
    plan.arms.push_back(std::move(arm));
  }
  return plan;
}

Node plan_identity(const Plan& plan) {
  return parse_json(plan_json(plan)).without("version");  // which follows from the rest
}

}  // namespace drop7
