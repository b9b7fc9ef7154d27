#include "screen/records/design.h"

#include <fmt/format.h>

namespace drop7 {
namespace {

// Takes a name as that of several replicates, unless it is an arm's own.
void settle_arm(std::string& name, ContrastPlan& contrast, const std::vector<std::string>& arms) {
  const auto has = [&](const std::string& arm) { return std::ranges::count(arms, arm) != 0; };
  std::size_t replicates = 0;
  while (!has(name) && has(replicate_name(name, replicates))) ++replicates;
  if (replicates < 2) {
    name = arm_named(arms, name);
    return;
  }
  if (contrast.replicates != 1 && contrast.replicates != replicates)
    throw UserError("the arms of a contrast must have the same number of replicates, or none");
  contrast.replicates = replicates;
  contrast.replicated.insert(name);
}

// Spells its arms exactly, and names it.
void settle(ContrastPlan& contrast, const Node& node, const std::vector<std::string>& arms) {
  for (const auto& [key, side] :
       {std::pair("candidate", &contrast.candidate), {"reference", &contrast.reference}}) {
    for (std::string& name : *side) node.at(key).checked([&] { settle_arm(name, contrast, arms); });
  }
  const std::string usual = node.checked([&] {
    return contrast_name(contrast.candidate, contrast.reference);
  }) + (contrast.metric == Metric::kScore ? "" : ", in " + to_text(contrast.metric));
  // A name that is made of the arms' own may be longer than a typed one.
  const Node* name = node.find("name");
  contrast.name = name != nullptr && name->text() != usual ? read_name(*name) : usual;
}

}  // namespace

std::string read_name(const Node& node) {
  constexpr std::size_t kLongestName = 1000;
  std::string name(trim(node.text()));
  const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7f; };
  if (name.empty() || name.size() > kLongestName || std::ranges::any_of(name, is_control))
    node.fail(fmt::format("a name is one line of 1 to {} characters", kLongestName));
  return name;
}

std::span<const Node> read_tables(const Node* list, std::size_t most) {
  if (list == nullptr) return {};
  if (list->kind() != Node::Kind::kList)
    list->fail(fmt::format("begin each {0} with the line [[{0}]]", list->key()));
  if (list->items().size() > most)
    list->items()[most].fail(fmt::format("a screen takes at most {} of [[{}]]", most, list->key()));
  return list->items();
}

std::size_t Design::family_of(const ContrastPlan& contrast) const {
  return contrast.role == Role::kPrimary
             ? std::ranges::count(contrasts, Role::kPrimary, &ContrastPlan::role)
             : 1;
}

void describe(Keys& keys, ContrastPlan& contrast) {
  keys.optional("name", contrast.name);
  keys("candidate", contrast.candidate);
  keys("reference", contrast.reference);
  keys.optional("metric", contrast.metric);
  keys.optional("role", contrast.role);
}

void describe(Keys& keys, Target& target) {
  keys("arm", target.arm);
  keys("mean", target.mean);
  keys("bootstrap_lower", target.bootstrap_lower);
  keys("t_lower", target.t_lower);
}

void describe(Keys& keys, Design& design) {
  const std::uint64_t whole_seed = design.bootstrap.seed;
  Node seed = whole_seed <= INT64_MAX ? Node(whole_seed) : std::to_string(whole_seed);
  bool sequential = design.sequential_effect.has_value();
  keys.optional("name", design.name);
  keys.optional("question", design.question);
  keys.optional("move_cap", design.move_cap, 1, kMaxMoveCap);
  keys.optional("decide_by", design.decide_by);
  keys.optional("judge_depth", design.judge_depth, 1, kMaxJudgeDepth);
  keys.optional("bootstrap_seed", seed);
  keys.optional("resamples", design.bootstrap.resamples, 100, kMaxResamples);
  keys.optional("sequential", sequential);
  keys("effect", design.sequential_effect, 0.001, 1);
  keys.optional("contrast", design.contrasts);
  keys.optional("target", design.targets);
  if (!keys.is_reading()) return;
  design.bootstrap.seed = read_bootstrap_seed(seed);
  if (sequential && !design.sequential_effect) design.sequential_effect = kDefaultSequentialEffect;
}

Design read_design(const Node& root, const std::vector<std::string>& arm_names) {
  const std::span<const Node> contrasts = read_tables(root.find("contrast"), kMaxContrasts);
  const std::span<const Node> targets = read_tables(root.find("target"), kMaxArms);
  for (const Node& node : contrasts) node.allow_only(keys_of<ContrastPlan>());
  for (const Node& node : targets) node.allow_only(keys_of<Target>());
  auto design = from_node<Design>(root);
  if (!design.name.empty()) design.name = read_name(root.at("name"));
  design.question = std::string(trim(design.question));
  for (std::size_t i = 0; i < contrasts.size(); ++i) {
    ContrastPlan& contrast = design.contrasts[i];
    settle(contrast, contrasts[i], arm_names);
    if (std::ranges::count(std::span(design.contrasts).first(i), contrast.name,
                           &ContrastPlan::name) != 0)
      contrasts[i].fail("two contrasts are named " + in_quotes(contrast.name));
  }
  for (std::size_t i = 0; i < targets.size(); ++i) {
    Target& target = design.targets[i];
    target.arm = targets[i].at("arm").checked([&] { return arm_named(arm_names, target.arm); });
    if (!target.mean && !target.bootstrap_lower && !target.t_lower)
      targets[i].fail("a target needs a mean, a bootstrap_lower or a t_lower");
  }
  if (!design.sequential_effect) return design;
  const Node* sequential = root.find("sequential");
  if (sequential == nullptr || !sequential->boolean())
    root.at("effect").fail("'effect' needs sequential = true");
  if (contrasts.size() != 1) sequential->fail("a sequential screen takes exactly one contrast");
  if (const ContrastPlan& only = design.contrasts[0];
      only.metric != Metric::kScore || only.role != Role::kPrimary || only.replicates != 1)
    contrasts[0].fail("a sequential screen's contrast is primary, on score, and has no replicates");
  if (!targets.empty())
    targets[0].fail("a sequential screen can have no target, since stopping early biases a mean");
  return design;
}

std::vector<std::string> read_arm_names(const Node& arms) {
  std::vector<std::string> names;
  for (const Node& arm : read_tables(&arms, kMaxArms)) {
    const Node& source = arm.at(arm.find("name") != nullptr ? "name" : "policy");
    names.push_back(read_name(source));
    if (std::ranges::count(names, names.back()) > 1)
      source.fail("two arms are named " + in_quotes(names.back()));
  }
  if (names.empty()) arms.fail("a screen needs an arm");
  return names;
}

std::optional<std::uint64_t> read_arm_games(const Node& arm, const Design& design,
                                            std::uint64_t block) {
  const Node* games = arm.find("games");
  if (games == nullptr) return std::nullopt;
  if (design.sequential_effect)
    games->fail("every arm of a sequential screen plays the same games");
  const auto count = from_node<std::uint64_t>(*games, 1, block);
  return count < block ? std::optional(count) : std::nullopt;
}

void require_screen_size(const Node& source, std::uint64_t seeds, std::size_t arms) {
  if (seeds <= kMaxScreenGames / arms) return;
  source.fail(
      fmt::format("{} seeds are too many: a screen holds at most {} games over all its arms",
                  with_commas(seeds), with_commas(kMaxScreenGames)));
}

std::uint64_t read_bootstrap_seed(const Node& node) {
  if (node.kind() != Node::Kind::kText) return node.integer(0);
  node.parsed(require_unambiguous_seed);
  const std::optional<std::uint64_t> seed = parse_unsigned(node.text());
  if (!seed) node.fail(in_quotes(node.text()) + " is not a whole number of 64 bits");
  return *seed;
}

}  // namespace drop7
