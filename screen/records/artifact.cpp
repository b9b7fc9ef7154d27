#include "screen/records/artifact.h"

#include <fmt/format.h>

#include <deque>
#include <set>

#include "base/files/compression.h"
#include "play/block.h"
#include "play/journal.h"
#include "screen/records/run_files.h"

namespace drop7 {
namespace {

constexpr const char* kArtifactFormat = "drop7-games";
constexpr std::size_t kMostStoredArms = 1024;
constexpr int kArtifactVersion = 2;  // 1 has no fitted betas

// Written a game at a time, since a tree of them all would take ten times the memory.
void write_arm(const ArmGames& arm, std::string& out) {
  const bool fitted = arm.beta_rule != BetaRule::kFixed;
  const auto member = [&](const char* key, const Node& value) {
    out += fmt::format("      \"{}\": {},\n", key, to_json_line(value));
  };
  const BlockTotals totals = totals_of(arm.games);
  Node hashes = Node::list();
  for (const GameRecord& game : arm.games) hashes.push(game.columns_hash);
  out += "    {\n";
  member("name", arm.name);
  if (arm.beta) member("beta", arm.beta);
  if (fitted) member("betaRule", to_text(arm.beta_rule));
  member("numberedClearsPerMove", totals.clears_per_move);
  member("coverRevealsPerMove", totals.reveals_per_move);
  member("censoredGames", totals.censored);
  member("incompleteDecisions", totals.incomplete_decisions);
  member("illegalDecisions", totals.illegal_decisions);
  member("columnHashes", hashes);
  out += R"(      "games": [)";
  for (const GameRecord& game : arm.games) {
    out += &game == arm.games.data() ? "\n        " : ",\n        ";
    out += to_json_line(game_node(game, arm.beta.has_value(), fitted));
  }
  out += "\n      ]\n    }";
}

struct ParsedGame {
  GameRecord record;
  bool has_luck;
  bool has_beta;
};

// Each of its games is an index into `parsed`.
ArmGames read_arm(const Node& node, const char* name_key, const char* games_key,
                  const std::deque<ParsedGame>& parsed) {
  ArmGames arm{printable(node.at(name_key).text())};
  std::vector<std::uint32_t> hashes;
  std::uint32_t illegal = 0;
  std::uint32_t incomplete = 0;
  Keys keys(nullptr, &node);
  keys("beta", arm.beta, 0, kMaxBeta);
  keys.optional("betaRule", arm.beta_rule);
  keys.optional("columnHashes", hashes);
  keys.optional("illegalDecisions", illegal);
  keys.optional("incompleteDecisions", incomplete);

  const std::vector<Node>& items = node.at(games_key).items();
  std::set<std::uint32_t> seeds;
  arm.games.reserve(items.size());
  for (const Node& item : items) {
    if (item.kind() != Node::Kind::kInteger ||
        static_cast<std::uint64_t>(item.integer()) >= parsed.size())
      item.fail("a game must be a table of keys and values");
    const ParsedGame& game = parsed[item.integer()];
    if (!seeds.insert(game.record.seed).second)
      item.fail(in_quotes(arm.name) + " has two games on " + seed_text(game.record.seed));
    if (arm.beta && !game.has_luck) item.fail("'luck' is missing");
    if (arm.beta_rule != BetaRule::kFixed && !game.has_beta) item.fail("'beta' is missing");
    GameRecord& record = arm.games.emplace_back(game.record);
    if (arm.beta_rule == BetaRule::kFixed) record.beta = arm.beta.value_or(0);
  }
  std::ranges::sort(arm.games, {}, &GameRecord::seed);
  // They are in seed order, and say nothing of games that someone has added to or thinned.
  for (std::size_t i = 0; hashes.size() == items.size() && i < items.size(); ++i)
    arm.games[i].columns_hash = hashes[i];
  const BlockTotals totals = totals_of(arm.games);
  arm.unplaced_forfeits = std::max<std::uint64_t>(illegal, totals.illegal_decisions) +
                          std::max<std::uint64_t>(incomplete, totals.incomplete_decisions) -
                          totals.forfeited();
  return arm;
}

}  // namespace

std::string artifact_json(Node config, std::uint32_t first_seed,
                          const std::vector<ArmGames>& arms) {
  Keys(&config, nullptr).format(kArtifactFormat, kArtifactVersion);
  std::string out =
      to_json(Node::table({{"config", config}, {"seedStartHex", seed_text(first_seed)}}));
  out.resize(out.rfind("\n}"));
  constexpr std::size_t kMostGameBytes = 492;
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
  // drop7-bench's other shape, drop7-lifetime-cohort-v1, has one arm a file.
  if (root.find("gamesDetail") != nullptr && root.find("individuals") == nullptr)
    return {read_arm(root, "policy", "gamesDetail", parsed)};
  // drop7-bench's files carry no version, and their config is their own.
  const Node* config = root.find("config");
  const Node* format = config != nullptr ? config->find("format") : nullptr;
  const bool ours = format != nullptr && !first_difference(*format, kArtifactFormat);
  if (ours) config->require_format(kArtifactFormat, kArtifactVersion);
  const Node* block = ours ? config->find("seeds") : nullptr;
  std::vector<ArmGames> arms;
  for (const Node& node : root.at("individuals").items()) {
    if (arms.size() == kMostStoredArms)
      node.fail("a file may hold at most " + with_commas(kMostStoredArms) + " arms");
    arms.push_back(read_arm(node, "name", "games", parsed));
    if (std::ranges::count(arms, arms.back().name, &ArmGames::name) > 1)
      node.fail("two arms are named " + in_quotes(arms.back().name));
  }
  const bool stopped_early =
      block != nullptr && std::ranges::all_of(arms, [&](const ArmGames& arm) {
        return arm.games.size() < block->parsed(parse_seed_range).count;
      });
  for (ArmGames& arm : arms) arm.stopped_early = stopped_early;
  return arms;
}

std::vector<ArmGames> read_artifact(const fs::path& path) {
  const fs::path file = stored_path(fs::is_directory(path) ? path / kGamesFile : path);
  if (file == stored_path(file.parent_path() / kGamesFile) &&
      holds_finished_screen(file.parent_path()))
    return reading(path.string(),
                   [&] { return parse_run(read_run_files(file.parent_path())).arms; });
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

std::uint64_t forfeits_of(const std::vector<ArmGames>& arms) {
  std::uint64_t forfeits = 0;
  for (const ArmGames& arm : arms)
    forfeits += totals_of(arm.games).forfeited() + arm.unplaced_forfeits;
  return forfeits;
}

std::size_t find_arm(const std::vector<std::string>& names, std::string_view typed) {
  std::vector<std::size_t> alike;
  std::vector<std::string> quoted;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == typed) return i;
    if (to_lower(trim(names[i])) == to_lower(trim(typed))) alike.push_back(i);
    quoted.push_back(in_quotes(names[i]));
  }
  if (alike.size() == 1) return alike.front();
  throw UserError(fmt::format("no arm is named {}: the arms are {}", in_quotes(typed),
                              names.empty() ? "none" : join(quoted, ", ")));
}

}  // namespace drop7
