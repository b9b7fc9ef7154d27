#include "screen/records/result.h"

#include <fmt/format.h>

#include "base/runtime/parallel.h"
#include "play/block.h"
#include "play/runner.h"

namespace drop7 {
namespace {

// Replays the stages on the stored games, which must be those that they count and no others.
std::vector<StageResult> checked_stages(const Run& run) {
  if (!std::ranges::equal(run.arms, run.plan.arms, {}, &ArmGames::name, &ArmPlan::name))
    throw UserError("the arms are not the plan's");
  GameTable table(run.plan);
  for (std::size_t arm = 0; arm < run.arms.size(); ++arm) {
    for (const GameRecord& game : run.arms[arm].games) table.put(arm, game);
  }
  const CountedGames counted = counted_games(table);
  for (const ArmGames& arm : run.arms) {
    const ArmGames& due = counted.arms[&arm - run.arms.data()];
    if (arm.games.size() != due.games.size())
      throw UserError("there are games past a stopping bound");
    if (arm.beta != due.beta || arm.beta_rule != due.beta_rule ||
        !std::ranges::equal(arm.games, due.games, {}, &GameRecord::beta, &GameRecord::beta))
      throw UserError("the betas of " + in_quotes(arm.name) + " are not those that the plan gives");
  }
  return counted.stages;
}

// A forfeited game's score is no result, so a contrast that holds one gets no bounds.
NamedContrast contrast_result(const Run& run, const ContrastPlan& plan, Scores scores) {
  const Design& design = run.plan.design;
  NamedContrast named =
      compare_arms(run.arms, plan, scores, design.bootstrap, design.family_of(plan));
  for (const std::string& name : plan.arms()) {
    if (totals_of(arm_named(run.arms, name).games).forfeited() == 0) continue;
    named.contrast.bounds = named.contrast.corrected = std::nullopt;
    named.gate.lower_bounds = false;
  }
  return named;
}

TargetResult target_result(const Run& run, const Target& target) {
  const std::vector<GameRecord>& games = arm_named(run.arms, target.arm).games;
  const Contrast scores = contrast_of(scores_of(games), run.plan.design.bootstrap);
  if (totals_of(games).forfeited() != 0) return {target, scores, "games were forfeited"};
  if (!scores.bounds) return {target, scores, "there are too few games"};
  std::vector<std::string> faults;
  for (const auto& [name, reached, needed] :
       {std::tuple("mean", scores.mean, target.mean),
        {"bootstrap bound", scores.bounds->bootstrap_lower, target.bootstrap_lower},
        {"t bound", scores.bounds->t_lower, target.t_lower}}) {
    if (needed && reached <= *needed)
      faults.push_back(fmt::format("the {} is not over {}", name, with_commas(*needed)));
  }
  return {target, scores, join(faults, ", and ")};
}

Node arm_node(const Run& run, std::size_t arm) {
  const ArmPlan& plan = run.plan.arms[arm];
  Node node = Node::table({{"name", plan.name},
                           {"policy", plan.policy.name},
                           {"effort", plan.effort},
                           {"model_sha256", plan.policy.model_sha256},
                           {"repeatable", plan.policy.repeatable},
                           {"identified", run.is_identified(arm)},
                           {"beta_rule", plan.beta ? to_node(plan.beta_rule) : Node()}});
  if (const ArmChoice* choice = run.plan.study ? run.plan.study->choice_of(plan.name) : nullptr)
    node.add("chosen", choice->winner().values);
  node.add_all(block_summary_node(run.arms[arm].games, run.arms[arm].beta));
  return node;
}

Node contrast_node(const Run& run, const ContrastPlan& plan, const ContrastResult& result) {
  Node node = Node::table({{"name", plan.name},
                           {"candidate", to_node(plan.candidate)},
                           {"reference", to_node(plan.reference)},
                           {"metric", to_text(plan.metric)},
                           {"role", to_text(plan.role)},
                           {"adopted", result.obstacle.empty()},
                           {"obstacle", result.obstacle}});
  node.add_all(row_node(contrast_row(result.of(run.plan.design.decide_by))));
  node.add("raw", row_node(contrast_row(result.raw)));
  node.add("adjusted", result.adjusted ? row_node(contrast_row(*result.adjusted)) : Node());
  node.add("earlier_attempts", to_node(attempts_at(plan.name, run.opening.attempts)));
  return node;
}

}  // namespace

bool Result::biased() const {
  return std::ranges::any_of(stages, [](const StageResult& stage) { return stage.test.decided(); });
}

Result analyse(const Run& run, int threads) {
  const Design& design = run.plan.design;
  const std::size_t count = design.contrasts.size();
  Result result{std::vector<ContrastResult>(count), checked_stages(run)};
  parallel_for(threads, count * (run.plan.judge ? 2 : 1), [&](std::uint64_t index) {
    const Scores scores = index < count ? Scores::kRaw : Scores::kAdjusted;
    ContrastResult& contrast = result.contrasts[index % count];
    if (scores == Scores::kAdjusted && design.contrasts[index % count].metric != Metric::kScore)
      return;
    (scores == Scores::kRaw ? contrast.raw : contrast.adjusted.emplace()) =
        contrast_result(run, design.contrasts[index % count], scores);
  });
  for (const Target& target : design.targets) result.targets.push_back(target_result(run, target));
  find_obstacles(run, result);
  return result;
}

void find_obstacles(const Run& run, Result& result) {
  const Design& design = run.plan.design;
  for (std::size_t i = 0; ContrastResult & contrast : result.contrasts) {
    contrast.obstacle = bar_to_adopting(run.plan, design.contrasts[i++]);
    if (contrast.obstacle.empty())
      contrast.obstacle =
          obstacle_to(contrast.of(design.decide_by), run.opening.fresh(), result.stages);
  }
}

std::string bar_to_adopting(const Plan& plan, const ContrastPlan& contrast) {
  if (contrast.role == Role::kDescriptive) return "it is descriptive";
  if (contrast.metric == Metric::kOccupancy) return "a fuller board is no gain";
  return plan.study && plan.study->shrink ? "the study was shrunk" : "";
}

std::string obstacle_to(const NamedContrast& deciding, bool fresh,
                        const std::vector<StageResult>& stages) {
  if (!deciding.gate.sound_decisions) return "games were forfeited";
  for (const auto& [counted, test] : stages) {
    if (test.passed()) continue;
    return fmt::format("the {} stage {}", test.rule().name,
                       test.decided() ? "failed" : "was inconclusive");
  }
  if (stages.empty() && !deciding.gate.passes()) return "the gate fails";
  if (stages.empty() && verdict_of(deciding.contrast.corrected) != Verdict::kSupported)
    return "the corrected bounds are not above 0";
  return fresh ? "" : "the seeds are not fresh";
}

std::string decision_text(const std::string& obstacle) {
  return obstacle.empty() ? "adopted" : "not adopted, as " + obstacle;
}

Table replicate_table(const Run& run, const Result& result) {
  Table table;
  for (const ContrastResult& contrast : result.contrasts) {
    const NamedContrast& named = contrast.of(run.plan.design.decide_by);
    if (!named.replicated) continue;
    const ReplicatedMean& mean = *named.replicated;
    const NumberStyle size = named.metric == Metric::kScore ? with_commas : decimals<3>;
    table.push_back({{"contrast", "contrast", named.name},
                     {"", "replicates", mean.replicates.size()},
                     {"replicates", "", to_node(mean.replicates)},
                     {"mean", "mean", mean.mean, difference_style(named.metric)},
                     {"standard_error", "error", mean.standard_error, size},
                     {"games_error", "of games alone", mean.games_error, size},
                     {"training_sd", "sd of training", mean.training_sd, size}});
  }
  return table;
}

Table stage_table(const Run& run, const Result& result) {
  Table table;
  for (const auto& [counted, test] : result.stages) {
    table.push_back(
        {{"name", "stage", test.rule().name},
         {"seeds", "seeds", to_text(counted)},
         {"scores", "scores", to_text(run.plan.design.decide_by)},
         {"games", "games", test.games()},
         {"mean", "", test.mean()},
         {"log_likelihood_ratio", "log-likelihood ratio", test.log_likelihood_ratio(), decimals<3>},
         {"lower_bound", "fails at", test.rule().lower_bound(), decimals<3>},
         {"upper_bound", "passes at", test.rule().upper_bound(), decimals<3>},
         {"outcome", "outcome", to_text(test.outcome())}});
  }
  return table;
}

Table target_table(const Result& result) {
  Table table;
  for (const auto& [target, scores, obstacle] : result.targets) {
    const std::optional<Bounds>& bounds = scores.bounds;
    table.push_back(
        {{"arm", "target for", target.arm},
         {"scores", "scores", to_text(Scores::kRaw)},
         {"games", "games", scores.games},
         {"mean", "mean", scores.mean},
         {"bootstrap_lower", "bootstrap bound", bounds ? bounds->bootstrap_lower : Node()},
         {"t_lower", "t bound", bounds ? bounds->t_lower : Node()},
         {"met", "met", obstacle.empty()},
         {"obstacle", "because", obstacle}});
  }
  return table;
}

Node result_node(const Run& run, const Result& result) {
  const Design& design = run.plan.design;
  Node root = Node::table({{"format", kResultFormat},
                           {"version", kResultVersion},
                           {"name", design.name},
                           {"question", design.question},
                           {"plan_sha256", run.opening.plan_sha256},
                           {"seeds", to_text(run.plan.seeds)},
                           {"fresh", run.opening.fresh()},
                           {"read_before", to_node(run.opening.read_before)},
                           {"move_cap", design.move_cap},
                           {"decide_by", to_text(design.decide_by)},
                           {"judge", to_node(run.plan.judge)},
                           {"judge_depth", design.judge_depth},
                           {"forfeits", forfeits_of(run.arms)},
                           {"biased", result.biased()},
                           {"program", run.opening.fingerprints.program},
                           {"rules", run.opening.fingerprints.rules},
                           {"sequential_effect", design.sequential_effect}});
  Node& arms = root.add("arms", Node::list());
  for (std::size_t i = 0; i < run.arms.size(); ++i) arms.push(arm_node(run, i));
  Node& contrasts = root.add("contrasts", Node::list());
  for (std::size_t i = 0; i < result.contrasts.size(); ++i)
    contrasts.push(contrast_node(run, design.contrasts[i], result.contrasts[i]));
  root.add("stages", table_node(stage_table(run, result)));
  root.add("targets", table_node(target_table(result)));
  root.add("replicates", table_node(replicate_table(run, result)));
  root.add("study", to_node(run.plan.study));
  return root;
}

}  // namespace drop7
