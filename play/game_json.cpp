#include "play/game_json.h"

#include "base/text/text.h"
#include "stats/beta.h"

namespace drop7 {
namespace {

constexpr std::int64_t kLargestScore = std::int64_t{1} << 50;

}  // namespace

Node game_node(const GameRecord& game, bool judged, bool fitted) {
  Node node = Node::table({{"seedHex", seed_text(game.seed)},
                           {"score", game.score},
                           {"moves", game.moves},
                           {"numberedCleared", game.cleared},
                           {"coversRevealed", game.revealed},
                           {"maxChainDepth", game.max_chain},
                           {"meanOccupiedCells", game.mean_occupied},
                           {"censored", game.censored},
                           {"illegalDecisions", game.illegal_decisions},
                           {"incompleteDecisions", game.incomplete_decisions},
                           {"work", game.work},
                           {"wallSeconds", game.wall_seconds},
                           {"plies", game.plies}});
  if (judged) {
    node.add("luck", game.luck);
    node.add("adjustedScore", game.adjusted_score());
  }
  if (fitted) node.add("beta", game.beta);
  return node;
}

GameRecord read_game(const Node& node) {
  const auto count = [&](const char* key, std::int64_t most = INT32_MAX) {
    const Node* member = node.find(key);
    return member != nullptr ? member->integer(0, most) : 0;
  };
  const auto amount = [&](const char* key) {
    const Node* member = node.find(key);
    return member != nullptr ? member->real(0, kLargestScore) : 0;
  };
  GameRecord game;
  game.seed = node.at("seedHex").parsed([](const std::string& text) {
    return parse_seed(to_lower(text).starts_with("0x") ? text : "0x" + text);
  });
  game.score = node.at("score").integer(-kLargestScore, kLargestScore);
  game.moves = count("moves");
  game.cleared = count("numberedCleared");
  game.revealed = count("coversRevealed");
  game.max_chain = count("maxChainDepth");
  game.mean_occupied = amount("meanOccupiedCells");
  if (const Node* censored = node.find("censored")) game.censored = censored->boolean();
  game.illegal_decisions = count("illegalDecisions", kMaxMoveCap);
  game.incomplete_decisions = count("incompleteDecisions", kMaxMoveCap);
  game.work = count("work", INT64_MAX);
  game.plies = count("plies", INT64_MAX);
  game.wall_seconds = amount("wallSeconds");
  if (const Node* beta = node.find("beta")) game.beta = beta->real(0, kMaxBeta);
  if (const Node* luck = node.find("luck")) game.luck = luck->real(-kLargestScore, kLargestScore);
  return game;
}

std::string arm_game_json(const ArmGame& played) {
  return to_json_line(Node::table({{"arm", played.arm}, {"game", game_node(played.game, true)}}));
}

ArmGame parse_arm_game(std::string_view json) {
  const Node node = parse_json(json);
  return {static_cast<std::size_t>(node.at("arm").integer(0)), read_game(node.at("game"))};
}

}  // namespace drop7
