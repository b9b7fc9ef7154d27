#include "play/journal.h"

#include "base/text/keys.h"
#include "stats/beta.h"

namespace drop7 {

JournalContents read_journal(const fs::path& file) {
  std::vector<ArmGame> games;
  const Node header =
      read_journal_entries(file, [&](const std::string& /*key*/, std::string_view json) {
        games.push_back(parse_arm_game(json));
      });
  return reading(file.string(), [&] {
    return JournalContents{header.at("plan_sha256").text(), header.at("shard").parsed(parse_shard),
                           std::move(games)};
  });
}

Journal::Journal(const fs::path& file, const std::string& plan_sha256, const Shard& shard)
    : lines_(file) {
  lines_.create(Node::table({{"plan_sha256", plan_sha256}, {"shard", to_text(shard)}}));
  earlier_ = read_journal(file);
  if (earlier_.plan_sha256 != plan_sha256 || earlier_.shard != shard)
    throw UserError(file.string() + " holds the games of another plan or shard");
}

namespace {

constexpr std::int64_t kLargestScore = std::int64_t{1} << 50;

}  // namespace

// Without its luck, which only a judged game has written.
void describe(Keys& keys, GameRecord& game) {
  std::string seed = seed_text(game.seed);
  keys("seedHex", seed);
  keys("score", game.score, -kLargestScore, kLargestScore);
  keys.optional("moves", game.moves, 0, INT32_MAX);
  keys.optional("numberedCleared", game.cleared, 0, INT32_MAX);
  keys.optional("coversRevealed", game.revealed, 0, INT32_MAX);
  keys.optional("maxChainDepth", game.max_chain, 0, INT32_MAX);
  keys.optional("meanOccupiedCells", game.mean_occupied, 0, kLargestScore);
  keys.optional("censored", game.censored);
  keys.optional("illegalDecisions", game.illegal_decisions, 0, kMaxMoveCap);
  keys.optional("incompleteDecisions", game.incomplete_decisions, 0, kMaxMoveCap);
  keys.optional("work", game.work);
  keys.optional("wallSeconds", game.wall_seconds, 0, kLargestScore);
  keys.optional("plies", game.plies);
  if (!keys.is_reading()) return;
  keys.optional("luck", game.luck, -kLargestScore, kLargestScore);
  keys.optional("beta", game.beta, 0, kMaxBeta);
}

Node game_node(const GameRecord& game, bool judged, bool fitted) {
  Node node = to_node(game);
  if (judged) node.add("luck", game.luck);
  if (judged) node.add("adjustedScore", game.adjusted_score());
  if (fitted) node.add("beta", game.beta);
  return node;
}

GameRecord read_game(const Node& node) {
  GameRecord game = from_node<GameRecord>(node);
  game.seed = node.at("seedHex").parsed([](const std::string& text) {
    return parse_seed(to_lower(text).starts_with("0x") ? text : "0x" + text);
  });
  return game;
}

std::string game_key(std::size_t arm, std::uint32_t seed) {
  return std::to_string(arm) + ' ' + seed_text(seed);
}

std::string arm_game_json(const ArmGame& played) {
  return to_json_line(Node::table({{"arm", played.arm},
                                   {"columns_hash", played.game.columns_hash},
                                   {"game", game_node(played.game, true)}}));
}

ArmGame parse_arm_game(std::string_view json) {
  const Node node = parse_json(json);
  ArmGame played{from_node<std::size_t>(node.at("arm")), read_game(node.at("game"))};
  Keys(nullptr, &node).optional("columns_hash", played.game.columns_hash);
  return played;
}

}  // namespace drop7
