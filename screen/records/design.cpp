#include "screen/records/design.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/text.h"
#include "stats/sequential.h"

namespace drop7 {
namespace {

std::string read_name(const Node& node) {
  constexpr std::size_t kLongestName = 1000;
  std::string name(trim(node.text()));
  const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7f; };
  if (name.empty() || name.size() > kLongestName ||
      std::any_of(name.begin(), name.end(), is_control)) {
    node.fail(fmt::format("a name is one line of 1 to {} characters", kLongestName));
  }
  return name;
}

const std::vector<Node>& read_tables(const Node& list, std::size_t most) {
  if (list.kind() != Node::Kind::kList) {
    list.fail(fmt::format("begin each {0} with the line [[{0}]]", list.key()));
  }
  if (list.items().size() > most) {
    list.items()[most].fail(fmt::format("a screen takes at most {} of [[{}]]", most, list.key()));
  }
  return list.items();
}

std::vector<std::string> read_side(const Node& side, const std::vector<std::string>& arms) {
  const auto exact = [&](const std::string& typed) { return arms[find_arm(arms, typed)]; };
  if (side.kind() != Node::Kind::kList) return {side.parsed(exact)};
  std::vector<std::string> names;
  for (const Node& name : side.items()) names.push_back(name.parsed(exact));
  return names;
}

ContrastPlan read_contrast(const Node& node, const std::vector<std::string>& arms) {
  node.allow_only({"name", "candidate", "reference"});
  ContrastPlan contrast{"", read_side(node.at("candidate"), arms),
                        read_side(node.at("reference"), arms)};
  try {
    contrast.name = contrast_name(contrast.candidate, contrast.reference);
  } catch (const UserError& error) {
    node.fail(error.what());
  }
  // A name that is made of the arms' own may be longer than a typed one.
  const Node* name = node.find("name");
  if (name != nullptr && name->text() != contrast.name) contrast.name = read_name(*name);
  return contrast;
}

std::vector<ContrastPlan> read_contrasts(const Node& list, const std::vector<std::string>& arms) {
  std::vector<ContrastPlan> contrasts;
  for (const Node& node : read_tables(list, kMaxContrasts)) {
    ContrastPlan contrast = read_contrast(node, arms);
    for (const ContrastPlan& other : contrasts) {
      if (other.name == contrast.name)
        node.fail("two contrasts are named " + in_quotes(other.name));
    }
    contrasts.push_back(std::move(contrast));
  }
  return contrasts;
}

Target read_target(const Node& node, const std::vector<std::string>& arms) {
  node.allow_only({"arm", "mean", "bootstrap_lower", "t_lower"});
  const auto figure = [&](const char* key) {
    return node.find(key) != nullptr ? std::optional(node.at(key).real()) : std::nullopt;
  };
  Target target{
      node.at("arm").parsed([&](const std::string& typed) { return arms[find_arm(arms, typed)]; }),
      figure("mean"), figure("bootstrap_lower"), figure("t_lower")};
  if (!target.mean && !target.bootstrap_lower && !target.t_lower)
    node.fail("a target needs a mean, a bootstrap_lower or a t_lower");
  return target;
}

// As text where it is too large for a document's whole numbers.
std::uint64_t read_bootstrap_seed(const Node& node) {
  if (node.kind() == Node::Kind::kText) node.parsed(require_unambiguous_seed);
  const auto typed = node.kind() == Node::Kind::kText ? parse_unsigned(node.text()) : std::nullopt;
  return typed ? *typed : node.integer(0);
}

Scores read_scores(const Node& node) {
  for (const Scores scores : {Scores::kRaw, Scores::kAdjusted}) {
    if (same_key(trim(node.text()), to_text(scores))) return scores;
  }
  node.fail(R"('decide_by' must be "raw" or "adjusted")");
}

std::optional<double> read_sequential_effect(const Node& root, std::size_t contrasts) {
  const Node* sequential = root.find("sequential");
  const Node* effect = root.find("effect");
  if (sequential == nullptr || !sequential->boolean()) {
    if (effect != nullptr) effect->fail("'effect' needs sequential = true");
    return std::nullopt;
  }
  if (contrasts != 1) sequential->fail("a sequential screen takes exactly one contrast");
  return effect != nullptr ? effect->real(0.001, 1) : kDefaultSequentialEffect;
}

}  // namespace

std::vector<std::string> design_keys() {
  return {"name",       "question", "move_cap", "decide_by",   "bootstrap_seed", "resamples",
          "sequential", "effect",   "contrast", "judge_depth", "target"};
}

Design read_design(const Node& root, const std::vector<std::string>& arm_names) {
  Design design;
  if (const Node* name = root.find("name")) design.name = read_name(*name);
  if (const Node* question = root.find("question")) design.question = trim(question->text());
  if (const Node* cap = root.find("move_cap")) design.move_cap = cap->integer(1, kMaxMoveCap);
  if (const Node* scores = root.find("decide_by")) design.decide_by = read_scores(*scores);
  if (const Node* depth = root.find("judge_depth"))
    design.judge_depth = depth->integer(1, kMaxJudgeDepth);
  if (const Node* seed = root.find("bootstrap_seed"))
    design.bootstrap.seed = read_bootstrap_seed(*seed);
  if (const Node* resamples = root.find("resamples")) {
    design.bootstrap.resamples = resamples->integer(100, kMaxResamples);
  }
  if (const Node* list = root.find("contrast")) design.contrasts = read_contrasts(*list, arm_names);
  design.sequential_effect = read_sequential_effect(root, design.contrasts.size());
  if (const Node* list = root.find("target")) {
    if (design.sequential_effect)
      list->fail("a sequential screen can have no target, since stopping early biases a mean");
    for (const Node& node : read_tables(*list, kMaxArms))
      design.targets.push_back(read_target(node, arm_names));
  }
  return design;
}

void add_design(Node& root, const Design& design) {
  root.add("name", design.name.empty() ? Node() : design.name);
  root.add("question", design.question);
  root.add("move_cap", design.move_cap);
  root.add("decide_by", to_text(design.decide_by));
  const std::uint64_t seed = design.bootstrap.seed;
  root.add("bootstrap_seed", seed <= INT64_MAX ? Node(seed) : std::to_string(seed));
  if (design.judge_depth != 1) root.add("judge_depth", design.judge_depth);
  root.add("resamples", design.bootstrap.resamples);
  root.add("sequential", design.sequential_effect.has_value());
  root.add("effect", design.sequential_effect);
  Node& list = root.add("contrast", Node::list());
  for (const ContrastPlan& contrast : design.contrasts) {
    list.push(Node::table({{"name", contrast.name},
                           {"candidate", Node::list(contrast.candidate)},
                           {"reference", Node::list(contrast.reference)}}));
  }
  if (design.targets.empty()) return;
  Node& targets = root.add("target", Node::list());
  for (const Target& target : design.targets)
    targets.push(Node::table({{"arm", target.arm},
                              {"mean", target.mean},
                              {"bootstrap_lower", target.bootstrap_lower},
                              {"t_lower", target.t_lower}}));
}

std::optional<std::uint64_t> read_arm_games(const Node& arm, const Design& design,
                                            std::uint64_t block) {
  const Node* games = arm.find("games");
  if (games == nullptr) return std::nullopt;
  if (design.sequential_effect)
    games->fail("every arm of a sequential screen plays the same games");
  const auto count =
      static_cast<std::uint64_t>(games->integer(1, static_cast<std::int64_t>(block)));
  return count < block ? std::optional(count) : std::nullopt;
}

std::vector<std::string> read_arm_names(const Node& arms) {
  std::vector<std::string> names;
  for (const Node& arm : read_tables(arms, kMaxArms)) {
    const Node* given = arm.find("name");
    const Node& source = given != nullptr ? *given : arm.at("policy");
    std::string name = read_name(source);
    if (std::find(names.begin(), names.end(), name) != names.end()) {
      source.fail("two arms are named " + in_quotes(name));
    }
    names.push_back(std::move(name));
  }
  if (names.empty()) arms.fail("a screen needs an arm");
  return names;
}

void require_screen_size(const Node& source, std::uint64_t seeds, std::size_t arms) {
  if (seeds <= kMaxScreenGames / arms) return;
  source.fail(
      fmt::format("{} seeds are too many: a screen holds at most {} games over all its arms",
                  with_commas(seeds), with_commas(kMaxScreenGames)));
}

}  // namespace drop7
