#include "screen/records/artifact.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/files/compression.h"
#include "base/text/text.h"
#include "play/block.h"
#include "play/game_json.h"
#include "screen/records/run_files.h"

namespace drop7 {
namespace {

constexpr const char* kArtifactFormat = "drop7-games";
constexpr std::size_t kMostStoredArms = 1024;
constexpr int kArtifactVersion = 2;  // 1 has no fitted betas

// Written a game at a time, since a tree of them all would take ten times the memory.
void write_arm(const ArmGames& arm, std::string& out) {
  const bool fitted = arm.beta_rule != BetaRule::kFixed;
  const auto member = [](const char* key, const Node& value) {
    return fmt::format("      \"{}\": {}", key, to_json_line(value));
  };
  out += "    {\n" + member("name", arm.name) + ",\n";
  if (arm.beta) out += member("beta", arm.beta) + ",\n";
  if (fitted) out += member("betaRule", to_text(arm.beta_rule)) + ",\n";
  out += R"(      "games": [)";
  for (const GameRecord& game : arm.games) {
    out += &game == arm.games.data() ? "\n        " : ",\n        ";
    out += to_json_line(game_node(game, arm.beta.has_value(), fitted));
  }
  out += arm.games.empty() ? "],\n" : "\n      ],\n";
  const BlockTotals totals = totals_of(arm.games);
  out += join({member("numberedClearsPerMove", totals.clears_per_move),
               member("coverRevealsPerMove", totals.reveals_per_move),
               member("censoredGames", totals.censored),
               member("incompleteDecisions", totals.incomplete_decisions),
               member("illegalDecisions", totals.illegal_decisions)},
              ",\n");
  out += "\n    }";
}

struct ParsedGame {
  GameRecord record;
  bool has_luck;
  bool has_beta;
};

// What the arm's total claims beyond its games' own counts.
std::uint64_t surplus(const Node& arm, const char* key, std::uint64_t in_games) {
  const Node* total = arm.find(key);
  const std::uint64_t claimed = total != nullptr ? total->integer(0, INT32_MAX) : 0;
  return claimed - std::min(claimed, in_games);
}

// Each of its games is an index into `parsed`.
ArmGames read_arm(const Node& node, const Node& name, const Node& games,
                  const std::deque<ParsedGame>& parsed) {
  ArmGames arm{printable(name.text())};
  if (const Node* beta = node.find("beta")) arm.beta = beta->real(0, kMaxBeta);
  if (const Node* rule = node.find("betaRule")) arm.beta_rule = read_beta_rule(*rule);
  const bool fitted = arm.beta_rule != BetaRule::kFixed;
  std::vector<std::pair<std::uint32_t, const Node*>> by_seed;
  const auto game_at = [&](const Node& item) -> const ParsedGame& {
    return parsed[item.integer()];
  };
  for (const Node& item : games.items()) {
    if (item.kind() != Node::Kind::kInteger ||
        static_cast<std::uint64_t>(item.integer()) >= parsed.size())
      item.fail("a game must be a table of keys and values");
    by_seed.emplace_back(game_at(item).record.seed, &item);
  }
  std::sort(by_seed.begin(), by_seed.end());
  arm.games.reserve(by_seed.size());
  for (const auto& [seed, item] : by_seed) {
    if (!arm.games.empty() && arm.games.back().seed == seed)
      item->fail(fmt::format("{} has two games on {}", in_quotes(arm.name), seed_text(seed)));
    const ParsedGame& game = game_at(*item);
    if (arm.beta && !game.has_luck) item->fail("'luck' is missing");
    if (fitted && !game.has_beta) item->fail("'beta' is missing");
    arm.games.push_back(game.record);
    if (!fitted) arm.games.back().beta = arm.beta.value_or(0);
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
  const bool fitted = std::ranges::any_of(
      arms, [](const ArmGames& arm) { return arm.beta_rule != BetaRule::kFixed; });
  config.add("version", fitted ? kArtifactVersion : 1);
  std::string out =
      to_json(Node::table({{"config", config}, {"seedStartHex", seed_text(first_seed)}}));
  out.resize(out.rfind("\n}"));
  constexpr std::size_t kMostGameBytes = 480;
  out.reserve(arms.empty() ? 0 : arms.size() * (arms.front().games.size() + 8) * kMostGameBytes);
  out += ",\n  \"individuals\": [";
  for (const ArmGames& arm : arms) {
    out += &arm == arms.data() ? "\n" : ",\n";
    write_arm(arm, out);
  }
  out += "\n  ]\n}\n";
  return out;
}

std::vector<ArmGames> parse_artifact(std::string_view json) {
  std::deque<ParsedGame> parsed;
  const Node root = parse_json(json, {"games", "gamesDetail"}, [&](const Node& game) {
    parsed.push_back({read_game(game), game.find("luck") != nullptr, game.find("beta") != nullptr});
    return Node(parsed.size() - 1);
  });
  // The published project's other shape, drop7-lifetime-cohort-v1, has one arm a file.
  if (const Node* games = root.find("gamesDetail");
      games != nullptr && root.find("individuals") == nullptr)
    return {read_arm(root, root.at("policy"), *games, parsed)};
  // The published project's files carry no version, and their config is their own.
  const Node* config = root.find("config");
  const Node* format = config != nullptr ? config->find("format") : nullptr;
  const bool ours =
      format != nullptr && format->kind() == Node::Kind::kText && format->text() == kArtifactFormat;
  if (ours) config->require_format(kArtifactFormat, kArtifactVersion);
  const Node* block = ours ? config->find("seeds") : nullptr;
  std::vector<ArmGames> arms;
  for (const Node& node : root.at("individuals").items()) {
    if (arms.size() == kMostStoredArms)
      node.fail("a file may hold at most " + with_commas(kMostStoredArms) + " arms");
    ArmGames arm = read_arm(node, node.at("name"), node.at("games"), parsed);
    if (std::ranges::count(arms, arm.name, &ArmGames::name) != 0)
      node.fail("two arms are named " + in_quotes(arm.name));
    arms.push_back(std::move(arm));
  }
  const bool stopped_early =
      block != nullptr && std::ranges::all_of(arms, [&](const ArmGames& arm) {
        return arm.games.size() < block->parsed(parse_seed_range).count;
      });
  for (ArmGames& arm : arms) arm.stopped_early = stopped_early;
  return arms;
}

std::vector<ArmGames> read_artifact(const fs::path& path) {
  const fs::path file = fs::is_directory(path) ? stored_path(path, kGamesFile) : path;
  const std::string text =
      clean_text(open_decompressed(file)->read_rest(kLargestTextFile), file.string());
  return reading(file.string(), [&] { return parse_artifact(text); });
}

std::vector<ArmGames> read_artifacts(const std::vector<fs::path>& files) {
  std::vector<ArmGames> arms;
  std::vector<std::string> in_full;
  std::multiset<std::string> names;
  for (const fs::path& file : files) {
    std::vector<ArmGames> own = read_artifact(file);
    for (ArmGames& arm : own) {
      in_full.push_back(own.size() == 1 ? file.string() : file.string() + ':' + arm.name);
      names.insert(arms.emplace_back(std::move(arm)).name);
    }
  }
  for (std::size_t i = 0; i < arms.size(); ++i) {
    if (names.count(arms[i].name) > 1) arms[i].name = printable(in_full[i]);
  }
  return arms;
}

BetaRule read_beta_rule(const Node& node) {
  const auto rule = parse_beta_rule(node.text());
  if (!rule) node.fail(in_quotes(node.text()) + " is not a rule for beta");
  return *rule;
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
