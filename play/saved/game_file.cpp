#include <fmt/format.h>

#include <algorithm>

#include "base/files/file.h"
#include "base/text/text.h"
#include "drop7/typed.h"
#include "drop7/version.h"
#include "play/saved/saved_game.h"
#include "play/saved/tape.h"

namespace drop7 {
namespace {

constexpr const char* kGameFormat = "drop7-game";
constexpr int kGameVersion = 1;
constexpr std::size_t kLargestGameFile = 64 << 20;

std::string placed_board(const PlayedMove& move) {
  Board board = move.before.board;
  board.fill(landing_cell(board, move.decision.column), move.before.next_disc);
  return to_text(board);
}

Node frame_node(const PlayedMove& move, std::int64_t score, const Origin& origin) {
  const bool is_dealt =
      !move.result.over && (!origin.round || move.number + 1 < std::ssize(origin.round->discs));
  Node frame = Node::table({{"move", move.number + 1},
                            {"disc", move.before.next_disc},
                            {"column", move.decision.column},
                            {"scoreDelta", move.result.points},
                            {"score", score},
                            {"placedBoard", placed_board(move)},
                            {"board", to_text(move.after.board)},
                            {"nextDisc", is_dealt ? Node(move.after.next_disc) : Node()},
                            {"movesRemaining", move.after.moves_until_rise},
                            {"chainDepth", move.result.waves},
                            {"cleared", move.result.cleared},
                            {"revealed", move.result.revealed},
                            {"levelAdvanced", move.after.moves_until_rise == kMovesPerRise}});
  if (origin.is_seen()) frame.add("reveals", origin.seen[move.number].reveals);
  return frame;
}

void add_origin(Node& node, const Origin& origin) {
  if (origin.seed) node.add("seed", seed_text(*origin.seed));
  if (origin.start) node.add("start", to_text(*origin.start));
  if (!origin.round) return;
  node.add("roundId", origin.name());
  if (std::ranges::count(gauntlets(), origin.round) == 0)
    node.add("round", round_node(*origin.round));
}

SharedRound round_named(const Node& root, const std::vector<SharedRound>& rounds) {
  const Node& id = root.at("roundId");
  const Node* held = root.find("format") != nullptr ? root.find("round") : nullptr;
  SharedRound own = held != nullptr ? std::make_shared<ScriptedRound>(read_round(*held)) : nullptr;
  if (own && slug(own->id, "round") != id.text()) id.fail("'roundId' is not the id of 'round'");
  for (const SharedRound& round : rounds) {
    if (slug(round->id, "round") == to_lower(id.text()) && (!own || same_round(*own, *round)))
      return round;
  }
  if (!own)
    id.fail(
        fmt::format("the round {} is not known: give its file with --round", in_quotes(id.text())));
  return own;
}

int disc_in(const Node* node) {
  return node != nullptr ? static_cast<int>(node->integer(1, kDiscs)) : 0;
}

// As "35", 35 or [3, 5].
std::string reveals_in(const Node* node) {
  std::string digits;
  if (node == nullptr) return digits;
  for (const char c : node->kind() == Node::Kind::kText ? node->text() : to_json_line(*node)) {
    if (c >= '1' && c <= '7') {
      digits += c;
    } else if (std::string_view("[], ").find(c) == std::string_view::npos) {
      node->fail("'reveals' has a digit from 1 to 7 for each cover that gave way");
    }
  }
  return digits;
}

Origin read_origin(const Node& root, const std::vector<Node>& frames,
                   const std::vector<SharedRound>& rounds) {
  const Node* seed = root.find("seed");
  const Node* start = root.find("start");
  if (root.find("format") == nullptr || root.find("roundId") != nullptr) {
    if (root.find("format") != nullptr && (seed != nullptr || start != nullptr))
      root.at("roundId").fail("a game on a round has no 'seed' or 'start'");
    return {.round = round_named(root, rounds)};
  }
  Origin origin;
  if (start != nullptr)
    origin.start = start->parsed([](const std::string& text) { return typed_position(text); });
  if (seed != nullptr) {
    origin.seed = seed->kind() == Node::Kind::kInteger ? seed->integer(0, UINT32_MAX)
                                                       : seed->parsed(parse_seed);
    return origin;
  }
  if (start == nullptr) {
    if (frames.empty()) root.fail("a game needs a 'seed', a 'roundId', a 'start' or a first move");
    origin.start.emplace(opening_position()).next_disc =
        static_cast<std::uint8_t>(disc_in(&frames[0].at("disc")));
  }
  for (std::size_t move = 0; move < frames.size(); ++move) {
    const Node* next = frames[move].find("nextDisc");
    if (next == nullptr && move + 1 < frames.size()) next = frames[move + 1].find("disc");
    origin.seen.push_back({reveals_in(frames[move].find("reveals")), disc_in(next)});
  }
  return origin;
}

PlayedBy read_player(const Node& root) {
  const auto text = [](const Node* table, const char* key) {
    const Node* member = table != nullptr ? table->find(key) : nullptr;
    return member != nullptr ? member->text() : "";
  };
  const Node* player = root.find("format") != nullptr ? root.find("player") : nullptr;
  const std::string id = text(&root, "policyId");
  if (player == nullptr) return {id.empty() ? "person" : id, id.empty()};
  const std::string kind = to_lower(text(player, "kind"));
  if (kind != "person" && kind != "policy") player->fail("a player's 'kind' is person or policy");
  return {player->at("name").text(), kind == "person", text(player, "policySha256"),
          text(player, "revision")};
}

// A game on a round must say all that the published importer checks. Another may say less.
void check_claims(const Node& root, const SavedGame& game) {
  const auto check = [&](const Node& table, const char* key, const Node& truth,
                         bool is_needed = true) {
    const Node* claim = is_needed && game.origin.round ? &table.at(key) : table.find(key);
    if (claim == nullptr) return;
    const bool is_number = truth.kind() == Node::Kind::kInteger;  // which may be in quotes
    if (first_difference(is_number ? Node(claim->integer()) : *claim, truth))
      claim->fail(fmt::format(
          "'{}' is {}, but playing the columns again gives {}", key,
          in_quotes(claim->kind() == Node::Kind::kText ? claim->text() : to_json_line(*claim)),
          in_quotes(truth.kind() == Node::Kind::kText ? truth.text() : to_json_line(truth))));
  };
  // Move by move, so that the first fault is the one that is named.
  AnyGame again(game.origin);
  std::int64_t score = 0;
  for (const Node& frame : root.at("frames").items()) {
    PlayedMove move{again.moves(), again.position(), {game.moves.column(again.moves())}, {}, {}};
    score += again.play(move.decision.column).points;
    reading(fmt::format("move {}", again.moves()), [&] {
      check(frame, "disc", move.before.next_disc, false);
      check(frame, "board", to_text(again.position().board));
      check(frame, "score", score);
      check(frame, "placedBoard", placed_board(move), false);
    });
  }
  reading(fmt::format("after move {}, its last", again.moves()), [&] {
    check(root, "moves", again.moves());
    check(root, "score", score);
    check(root, "censored", !again.position().is_finished());
    check(root, "checksum", totals_of(game.played()).checksum);
  });
}

}  // namespace

Node saved_game_node(const SavedGame& game) {
  const std::vector<PlayedMove> moves = game.played();
  if (moves.size() > kLongestSavedGame)
    throw UserError("a game's file holds at most " + counted(kLongestSavedGame, "move"));
  const Totals totals = totals_of(moves);
  const PlayedBy& by = game.player;
  Node node = Node::table({{"format", kGameFormat},
                           {"version", kGameVersion},
                           {"rules", std::string(kRulesName)},
                           {"policyId", slug(by.name, "player")},
                           {"player", Node::table({{"name", by.name},
                                                   {"kind", by.is_person ? "person" : "policy"},
                                                   {"policySha256", by.policy_sha256},
                                                   {"revision", by.revision}})},
                           {"score", totals.score},
                           {"moves", moves.size()},
                           {"censored", !totals.is_over},
                           {"illegalMoves", game.illegal_moves},
                           {"checksum", totals.checksum}});
  Node frames = Node::list();
  std::int64_t score = 0;
  MoveResult all;
  for (const PlayedMove& move : moves) {
    frames.push(frame_node(move, score += move.result.points, game.origin));
    all = {0, all.cleared + move.result.cleared, all.revealed + move.result.revealed,
           std::max(all.waves, move.result.waves)};
  }
  node.add("maxChain", all.waves);
  node.add("discsCleared", all.cleared);
  node.add("coveredRevealed", all.revealed);
  game.aids.add_to(node);
  add_origin(node, game.origin);
  node.add("frames", std::move(frames));
  return node;
}

void write_saved_game(const fs::path& file, const SavedGame& game) {
  write_file(file, to_json(saved_game_node(game)));
}

SavedGame parse_saved_game(std::string_view json, const std::vector<SharedRound>& rounds) {
  std::vector<SharedRound> known = rounds;
  known.insert(known.end(), gauntlets().begin(), gauntlets().end());
  const Node root = parse_json(json);
  const Node* format = root.find("format");
  if (format != nullptr && to_lower(format->text()).starts_with(kTapeFamily))
    return read_tape(root, known);
  if (format != nullptr) root.require_format(kGameFormat, kGameVersion);
  if (const Node* rules = root.find("rules"); rules != nullptr && rules->text() != kRulesName)
    rules->fail("it was played under other rules, " + in_quotes(rules->text()));

  const std::vector<Node>& frames = root.at("frames").items();
  if (frames.size() > kLongestSavedGame)
    root.at("frames").fail("a game's file holds at most " + counted(kLongestSavedGame, "move"));
  SavedGame game{read_origin(root, frames, known), read_player(root), {}, Aids::read(root)};
  if (game.origin.start && game.origin.start->is_finished())
    root.at("start").fail("the board is full");
  for (const Node& frame : frames) {
    game.moves.add(reading(fmt::format("move {}", game.moves.columns.size() + 1), [&] {
      return static_cast<int>(frame.at("column").integer(0, kColumns - 1));
    }));
  }
  if (const Node* illegal = root.find("illegalMoves"))
    game.illegal_moves = static_cast<int>(illegal->integer(0, kLongestSavedGame));
  check_claims(root, game);
  return game;
}

SavedGame read_saved_game(const fs::path& file, const std::vector<SharedRound>& rounds) {
  const std::string text = read_text_file(file, kLargestGameFile);
  return reading(file.string(), [&] { return parse_saved_game(text, rounds); });
}

}  // namespace drop7
