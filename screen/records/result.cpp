#include "screen/records/result.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/runtime/parallel.h"
#include "base/text/text.h"
#include "play/block.h"
#include "play/summary.h"
#include "screen/records/stage_progress.h"

namespace drop7 {
namespace {

// Replays the stages on the stored games, which must be those that they count and no others.
std::vector<StageResult> checked_stages(const Run& run) {
  if (run.arms.size() != run.plan.arms.size()) throw UserError("the arms are not the plan's");
  GameTable table(run.plan);
  for (std::size_t arm = 0; arm < run.arms.size(); ++arm) {
    const ArmPlan& planned = run.plan.arms[arm];
    if (run.arms[arm].name != planned.name || run.arms[arm].beta_rule != planned.beta_rule) {
      throw UserError(fmt::format("the arm {} is not the plan's", in_quotes(run.arms[arm].name)));
    }
    for (const GameRecord& game : run.arms[arm].games) table.put(arm, game);
  }
  std::vector<StageResult> stages;
  std::uint64_t counted = 0;
  for (const StageProgress& stage : finished_stages(run.plan, table)) {
    counted += stage.counted().count;
    if (const auto& test = stage.test()) stages.push_back({stage.counted(), *test});
  }
  for (std::size_t arm = 0; arm < run.arms.size(); ++arm) {
    if (run.arms[arm].games.size() != run.plan.arms[arm].games.value_or(counted))
      throw UserError("there are games past a stopping bound");
  }
  const std::vector<ArmGames> expected = counted_games(run.plan, table);
  for (std::size_t arm = 0; arm < expected.size(); ++arm) {
    if (run.arms[arm].beta != expected[arm].beta ||
        !std::ranges::equal(run.arms[arm].games, expected[arm].games, {}, &GameRecord::beta,
                            &GameRecord::beta)) {
      throw UserError(fmt::format("the betas of {} are not those that the plan gives",
                                  in_quotes(run.arms[arm].name)));
    }
  }
  return stages;
}

// A forfeited game's score is no result, so a contrast that holds one gets no bounds.
NamedContrast contrast_result(const Run& run, const ContrastPlan& plan, Scores scores) {
  const Design& design = run.plan.design;
  NamedContrast named =
      compare_arms(run.arms, plan, scores, design.bootstrap, design.contrasts.size());
  for (const auto* side : {&plan.candidate, &plan.reference}) {
    for (const std::string& name : *side) {
      if (totals_of(run.arms[find_arm(run.arms, name)].games).forfeited() == 0) continue;
      named.contrast.bounds = named.contrast.corrected = std::nullopt;
      named.gate.lower_bounds = false;
    }
  }
  return named;
}

std::string obstacle_to(const NamedContrast& deciding, const Run& run,
                        const std::vector<StageResult>& stages) {
  if (!deciding.gate.sound_decisions) return "games were forfeited";
  for (const StageResult& stage : stages) {
    const StageOutcome outcome = stage.test.outcome();
    if (outcome == StageOutcome::kPassed) continue;
    return fmt::format("the {} stage {}", stage.test.rule().name,
                       outcome == StageOutcome::kFailed ? "failed" : "was inconclusive");
  }
  if (stages.empty() && !deciding.gate.passes()) return "the gate fails";
  if (stages.empty() && verdict_of(deciding.contrast.corrected) != Verdict::kSupported) {
    return "the corrected bounds are not above 0";
  }
  return run.opening.fresh() ? "" : "the seeds are not fresh";
}

TargetResult target_result(const Run& run, const Target& target) {
  const std::vector<GameRecord>& games = run.arms[find_arm(run.arms, target.arm)].games;
  const Contrast scores = contrast_of(scores_of(games), run.plan.design.bootstrap);
  if (totals_of(games).forfeited() != 0) return {target, scores, "games were forfeited"};
  if (!scores.bounds) return {target, scores, "there are too few games"};
  std::vector<std::string> faults;
  for (const auto& [name, figure, needed] :
       {std::tuple("mean", scores.mean, target.mean),
        {"bootstrap bound", scores.bounds->bootstrap_lower, target.bootstrap_lower},
        {"t bound", scores.bounds->t_lower, target.t_lower}}) {
    if (needed && figure <= *needed)
      faults.push_back(fmt::format("the {} is not over {}", name, with_commas(*needed)));
  }
  return {target, scores, join(faults, ", and ")};
}

Node target_node(const TargetResult& result) {
  const std::optional<Bounds>& bounds = result.scores.bounds;
  return Node::table({{"arm", result.target.arm},
                      {"met", result.obstacle.empty()},
                      {"obstacle", result.obstacle},
                      {"mean", result.scores.mean},
                      {"bootstrap_lower", bounds ? bounds->bootstrap_lower : Node()},
                      {"t_lower", bounds ? bounds->t_lower : Node()}});
}

Node arm_result_node(const ArmPlan& plan, const ArmGames& arm) {
  Node node = Node::table({{"name", plan.name},
                           {"policy", plan.policy.name},
                           {"effort", plan.effort},
                           {"model_sha256", plan.policy.model_sha256},
                           {"repeatable", plan.policy.repeatable}});
  const Node summary = block_summary_node(arm.games, arm.beta);
  for (const Node& figure : summary.members()) node.add(figure.key(), figure);
  return node;
}

Node contrast_result_node(const ContrastPlan& plan, const ContrastResult& result,
                          Scores decide_by) {
  const auto figures = [](const NamedContrast& named) {
    return contrast_node(named.contrast, named.gate);
  };
  Node node = Node::table({{"name", plan.name},
                           {"candidate", Node::list(plan.candidate)},
                           {"reference", Node::list(plan.reference)},
                           {"adopted", result.obstacle.empty()},
                           {"obstacle", result.obstacle}});
  const Node deciding = figures(result.of(decide_by));
  for (const Node& figure : deciding.members()) node.add(figure.key(), figure);
  node.add("raw", figures(result.raw));
  node.add("adjusted", result.adjusted ? figures(*result.adjusted) : Node());
  return node;
}

Node stage_node(const StageResult& stage) {
  const SequentialTest& test = stage.test;
  return Node::table({{"name", test.rule().name},
                      {"seeds", to_text(stage.counted)},
                      {"games", test.games()},
                      {"mean", test.mean()},
                      {"log_likelihood_ratio", test.log_likelihood_ratio()},
                      {"lower_bound", test.rule().lower_bound()},
                      {"upper_bound", test.rule().upper_bound()},
                      {"outcome", to_text(test.outcome())}});
}

}  // namespace

bool Result::biased() const {
  return std::any_of(stages.begin(), stages.end(),
                     [](const StageResult& stage) { return stage.test.decided(); });
}

Result analyse(const Run& run, int threads) {
  const Design& design = run.plan.design;
  const std::size_t family = design.contrasts.size();
  Result result{std::vector<ContrastResult>(family), checked_stages(run)};
  parallel_for(threads, family * (run.plan.judge ? 2 : 1), [&](std::uint64_t index) {
    const Scores scores = index < family ? Scores::kRaw : Scores::kAdjusted;
    ContrastResult& contrast = result.contrasts[index % family];
    (scores == Scores::kRaw ? contrast.raw : contrast.adjusted.emplace()) =
        contrast_result(run, design.contrasts[index % family], scores);
  });
  for (const Target& target : design.targets) result.targets.push_back(target_result(run, target));
  find_obstacles(run, result);
  return result;
}

void find_obstacles(const Run& run, Result& result) {
  for (ContrastResult& contrast : result.contrasts)
    contrast.obstacle = obstacle_to(contrast.of(run.plan.design.decide_by), run, result.stages);
}

Node result_node(const Run& run, const Result& result) {
  const Plan& plan = run.plan;
  Node root = Node::table({{"format", kResultFormat},
                           {"version", run.opening.version},
                           {"name", plan.design.name},
                           {"question", plan.design.question},
                           {"plan_sha256", run.opening.plan_sha256},
                           {"seeds", to_text(plan.seeds)},
                           {"fresh", run.opening.fresh()},
                           {"read_before", Node::list(run.opening.read_before)},
                           {"move_cap", plan.design.move_cap},
                           {"decide_by", to_text(plan.design.decide_by)},
                           {"judge", plan.judge ? policy_node(*plan.judge) : Node()},
                           {"forfeits", forfeits_of(run.arms)},
                           {"biased", result.biased()}});
  const bool is_first_version = run.opening.version == 1;
  if (!is_first_version) {
    root.add("program", run.opening.conduct.program);
    root.add("rules", run.opening.conduct.rules);
    if (plan.design.judge_depth != 1) root.add("judge_depth", plan.design.judge_depth);
  }
  Node& arms = root.add("arms", Node::list());
  for (std::size_t i = 0; i < plan.arms.size(); ++i) {
    Node& arm = arms.push(arm_result_node(plan.arms[i], run.arms[i]));
    if (is_first_version) continue;
    arm.add("beta_rule", plan.judge ? Node(to_text(plan.arms[i].beta_rule)) : Node());
    arm.add("identified", run.is_identified(i));
  }
  Node& contrasts = root.add("contrasts", Node::list());
  for (std::size_t i = 0; i < result.contrasts.size(); ++i) {
    Node& contrast = contrasts.push(
        contrast_result_node(plan.design.contrasts[i], result.contrasts[i], plan.design.decide_by));
    if (!is_first_version)
      contrast.add("earlier_attempts",
                   attempts_node(attempts_at(plan.design.contrasts[i].name, run.opening.attempts)));
  }
  root.add("sequential_effect", plan.design.sequential_effect);
  Node& stages = root.add("stages", Node::list());
  for (const StageResult& stage : result.stages) stages.push(stage_node(stage));
  if (result.targets.empty()) return root;
  Node& targets = root.add("targets", Node::list());
  for (const TargetResult& target : result.targets) targets.push(target_node(target));
  return root;
}

}  // namespace drop7
