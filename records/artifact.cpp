#include "records/artifact.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files/compression.h"
#include "base/text/text.h"
#include "play/block.h"
#include "play/game_json.h"
#include "play/luck.h"

namespace drop7 {
namespace {

constexpr const char* kArtifactFormat = "drop7-games";
constexpr int kArtifactVersion = 1;

Node arm_node(const ArmGames& arm) {
  Node node = Node::table({{"name", arm.name}});
  if (arm.beta) node.add("beta", arm.beta);
  Node& games = node.add("games", Node::list());
  for (const GameRecord& game : arm.games) games.push(game_node(game, arm.beta));
  const BlockTotals totals = totals_of(arm.games);
  node.add("numberedClearsPerMove", totals.clears_per_move);
  node.add("coverRevealsPerMove", totals.reveals_per_move);
  node.add("censoredGames", totals.censored);
  node.add("incompleteDecisions", totals.incomplete_decisions);
  node.add("illegalDecisions", totals.illegal_decisions);
  return node;
}

// What the arm's total claims beyond its games' own counts.
std::uint64_t surplus(const Node& arm, const char* key, std::uint64_t in_games) {
  const Node* total = arm.find(key);
  const std::uint64_t claimed = total != nullptr ? total->integer(0, INT32_MAX) : 0;
  return claimed - std::min(claimed, in_games);
}

ArmGames read_arm(const Node& node) {
  node.allow_only({"name", "beta", "games", "numberedClearsPerMove", "coverRevealsPerMove",
                   "censoredGames", "incompleteDecisions", "illegalDecisions"});
  ArmGames arm{node.at("name").text()};
  if (const Node* beta = node.find("beta")) arm.beta = beta->real(0, kMaxBeta);
  std::vector<std::pair<std::uint32_t, const Node*>> by_seed;
  for (const Node& game : node.at("games").items()) {
    by_seed.emplace_back(game.at("seedHex").parsed(parse_seed), &game);
  }
  std::sort(by_seed.begin(), by_seed.end());
  for (const auto& [seed, game] : by_seed) {
    if (!arm.games.empty() && arm.games.back().seed == seed) {
      game->fail(fmt::format("{} has two games on {}", in_quotes(arm.name), seed_text(seed)));
    }
    arm.games.push_back(read_game(*game, arm.beta.has_value()));
  }
  const BlockTotals totals = totals_of(arm.games);
  arm.unplaced_forfeits = surplus(node, "illegalDecisions", totals.illegal_decisions) +
                          surplus(node, "incompleteDecisions", totals.incomplete_decisions);
  return arm;
}

}  // namespace

std::string artifact_json(Node config, std::uint32_t first_seed,
                          const std::vector<ArmGames>& arms) {
  config.add("format", kArtifactFormat);
  config.add("version", kArtifactVersion);
  Node root = Node::table({{"config", config}, {"seedStartHex", seed_text(first_seed)}});
  Node& individuals = root.add("individuals", Node::list());
  for (const ArmGames& arm : arms) individuals.push(arm_node(arm));
  return to_json(root);
}

std::vector<ArmGames> parse_artifact(std::string_view json) {
  const Node root = parse_json(json);
  // The published project's files carry no version, and their config is their own.
  const Node* config = root.find("config");
  const Node* format = config != nullptr ? config->find("format") : nullptr;
  if (format != nullptr && format->text() == kArtifactFormat) {
    config->require_format(kArtifactFormat, kArtifactVersion);
  }
  std::vector<ArmGames> arms;
  for (const Node& node : root.at("individuals").items()) {
    for (const ArmGames& arm : arms) {
      if (arm.name == node.at("name").text())
        node.fail("two arms are named " + in_quotes(arm.name));
    }
    arms.push_back(read_arm(node));
  }
  return arms;
}

std::vector<ArmGames> read_artifact(const std::filesystem::path& file) {
  const std::string text =
      clean_text(open_decompressed(file)->read_rest(kLargestTextFile), file.string());
  return reading(file.string(), [&] { return parse_artifact(text); });
}

std::uint64_t forfeits_of(const std::vector<ArmGames>& arms) {
  std::uint64_t forfeits = 0;
  for (const ArmGames& arm : arms)
    forfeits += totals_of(arm.games).forfeited() + arm.unplaced_forfeits;
  return forfeits;
}

std::size_t find_arm(const std::vector<std::string>& names, std::string_view typed) {
  std::vector<std::size_t> alike;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == typed) return i;
    if (to_lower(trim(names[i])) == to_lower(trim(typed))) alike.push_back(i);
  }
  if (alike.size() == 1) return alike.front();
  std::vector<std::string> quoted;
  quoted.reserve(names.size());
  for (const std::string& name : names) quoted.push_back(in_quotes(name));
  throw UserError(fmt::format("no arm is named {}: the arms are {}", in_quotes(typed),
                              names.empty() ? "none" : join(quoted, ", ")));
}

std::size_t find_arm(const std::vector<ArmGames>& arms, std::string_view typed) {
  std::vector<std::string> names;
  names.reserve(arms.size());
  for (const ArmGames& arm : arms) names.push_back(arm.name);
  return find_arm(names, typed);
}

}  // namespace drop7
