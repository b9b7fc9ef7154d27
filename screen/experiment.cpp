#include "screen/experiment.h"

#include <fmt/format.h>

#include "screen/records/run_files.h"
#include "search/model_file.h"
#include "search/spelling.h"

namespace drop7 {
namespace {

std::optional<double> read_beta(const Node& table, bool judged) {
  const Node* beta = table.find("beta");
  if (beta == nullptr) return std::nullopt;
  if (!judged) beta->fail("'beta' needs luck = true");
  return beta->real(0, kMaxBeta);
}

std::optional<PolicySpec> read_judge(const Node& root, Scores decide_by, const fs::path& folder) {
  const Node* luck = root.find("luck");
  const Node* leaf = root.find("judge");
  const Node* weights = root.find("judge_weights");
  const bool implied = leaf != nullptr || weights != nullptr ||
                       root.find("judge_depth") != nullptr || decide_by == Scores::kAdjusted;
  if (luck != nullptr && !luck->boolean() && implied) {
    luck->fail("luck = false contradicts a judge, or deciding by adjusted scores");
  }
  if (!(luck != nullptr ? luck->boolean() : implied)) return std::nullopt;
  PolicySpec judge = leaf != nullptr ? leaf->parsed(parse_policy) : PolicySpec{"value"};
  if (weights != nullptr)
    weights->parsed([&](const std::string& file) { set_setting(judge, "weights", file); });
  if (!judge.weights.empty()) judge.weights = folder / judge.weights;
  return judge;
}

void read_block(const Node& root, std::size_t arms, Experiment& experiment) {
  const Node* seeds = root.find("seeds");
  const Node* games = root.find("games");
  if (seeds != nullptr && games != nullptr) games->fail("give 'seeds' or 'games', not both");
  if (seeds == nullptr && games == nullptr)
    throw UserError(R"(give seeds = "START:COUNT", or games = COUNT for a fresh block)");
  if (seeds != nullptr) experiment.seeds = seeds->parsed(parse_seed_range);
  experiment.games = experiment.seeds ? experiment.seeds->count : games->integer(0);
  require_screen_size(seeds != nullptr ? *seeds : *games, experiment.games, arms);
}

}  // namespace

std::vector<std::string> experiment_keys() {
  return keys_of<Design>(
      {"seeds", "games", "luck", "judge", "judge_weights", "beta", "arm", "version"});
}

std::vector<std::string> arm_keys() {
  std::vector<std::string> keys = policy_keys();
  keys.insert(keys.end(), {"name", "beta", "seeds_read", "games"});
  return keys;
}

Experiment read_experiment(const Node& root, const fs::path& file) {
  root.require_version(kExperimentVersion);
  root.allow_only(experiment_keys());
  const Node* arms = root.find("arm");
  if (arms == nullptr) throw UserError("a screen needs at least one [[arm]]");
  const std::vector<std::string> names = read_arm_names(*arms);

  Experiment experiment{file, read_design(root, names)};
  experiment.judge = read_judge(root, experiment.design.decide_by, file.parent_path());
  read_block(root, names.size(), experiment);
  const std::optional<double> usual_beta = read_beta(root, experiment.judge.has_value());
  for (const Node& node : arms->items()) {
    node.allow_only(arm_keys());
    const std::optional<double> beta = read_beta(node, experiment.judge.has_value());
    ArmSpec arm{names[experiment.arms.size()], read_policy(node, file.parent_path()),
                beta ? beta : usual_beta, node.at("policy").line()};
    arm.policy.weights = model_file(arm.policy.weights);
    arm.games = read_arm_games(node, experiment.design, experiment.games);
    Keys(nullptr, &node)("seeds_read", arm.seeds_read);
    experiment.arms.push_back(std::move(arm));
  }
  if (std::ranges::count(experiment.arms, std::optional<std::uint64_t>(), &ArmSpec::games) == 0)
    arms->fail("no arm plays the whole block: make the block smaller");
  const bool has_bounds =
      !experiment.design.contrasts.empty() || !experiment.design.targets.empty();
  for (const char* key : {"resamples", "bootstrap_seed"}) {
    if (const Node* node = root.find(key); node != nullptr && !has_bounds)
      experiment.idle_key = fmt::format("{}: line {}: '{}' needs a [[contrast]] or a [[target]]",
                                        file.string(), node->line(), key);
  }
  return experiment;
}

bool is_runs_copy(const fs::path& experiment) {
  const fs::path name = fs::weakly_canonical(experiment).filename();
  return name == kExperimentFile || name == "swept-screen.toml";
}

}  // namespace drop7
