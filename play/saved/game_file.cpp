#include "play/saved/game_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files/file.h"
#include "base/text/text.h"
#include "drop7/typed.h"
#include "drop7/version.h"
#include "play/saved/followed.h"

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
  const auto own = held != nullptr ? std::make_shared<ScriptedRound>(read_round(*held)) : nullptr;
  // Up to version 1.2, a round's id never had a hash in it.
  if (own && slug(own->id, "round") == id.text() && id_for(own->id) != id.text())
    own->id = id.text();
  if (own && id_for(own->id) != id.text()) id.fail("'roundId' is not the id of 'round'");
  for (const SharedRound& round : rounds) {
    if (id_for(round->id) == to_lower(id.text()) && (!own || same_round(*own, *round)))
      return round;
  }
  if (own) return own;
  id.fail(
      fmt::format("the round {} is not known: give its file with --round", in_quotes(id.text())));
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

Position position_in(const Node& node) {
  return node.parsed([](const std::string& text) { return typed_position(text); });
}

std::vector<Aid> aids_in(const Node* list) {
  std::vector<Aid> aids;
  if (list == nullptr) return aids;
  if (list->items().size() > kLongestSavedGame)
    list->fail("a game may have at most " + with_commas(kLongestSavedGame) + ' ' + list->key());
  for (const Node& aid : list->items()) {
    aids.push_back({static_cast<int>(aid.at("move").integer(1, kLongestSavedGame)),
                    position_in(aid.at("position")),
                    static_cast<int>(aid.at("column").integer(0, kColumns - 1))});
  }
  return aids;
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
  if (start != nullptr) origin.start = position_in(*start);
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
  const std::string kind = to_lower(trim(text(player, "kind")));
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
  for (const Node& frame : root.at("frames").items()) {
    const PlayedMove move{again.moves(), again.position(), {game.column(again.moves())}, {}, {}};
    again.play(move.decision.column);
    reading(fmt::format("move {}", again.moves()), [&] {
      check(frame, "disc", move.before.next_disc, false);
      check(frame, "board", to_text(again.position().board));
      check(frame, "score", again.score());
      check(frame, "placedBoard", placed_board(move), false);
    });
  }
  reading(fmt::format("after move {}, its last", again.moves()), [&] {
    check(root, "moves", again.moves());
    check(root, "score", again.score());
    check(root, "censored", !again.position().is_finished());
    check(root, "checksum", game.checksum());
  });
}

}  // namespace

Node with_aids(Node table, const Aids& aids) {
  for (const auto& [key, given] : {std::pair("hints", &aids.hints), {"undos", &aids.undos}}) {
    Node& list = table.add(key, Node::list());
    for (const Aid& aid : *given)
      list.push(Node::table(
          {{"move", aid.move}, {"position", to_text(aid.position)}, {"column", aid.column}}));
  }
  return table;
}

Aids read_aids(const Node& table) {
  return {aids_in(table.find("hints")), aids_in(table.find("undos"))};
}

Node saved_game_node(const SavedGame& game) {
  const std::vector<PlayedMove> moves = game.played();
  if (moves.size() > kLongestSavedGame)
    throw UserError("a game's file holds at most " + counted(kLongestSavedGame, "move"));
  const AnyGame standing = game.standing();
  const PlayedBy& by = game.player;
  Node node = Node::table({{"format", kGameFormat},
                           {"version", kGameVersion},
                           {"rules", std::string(kRulesName)},
                           {"policyId", id_for(by.name)},
                           {"player", Node::table({{"name", by.name},
                                                   {"kind", by.is_person ? "person" : "policy"},
                                                   {"policySha256", by.policy_sha256},
                                                   {"revision", by.revision}})},
                           {"score", standing.score()},
                           {"moves", moves.size()},
                           {"censored", !standing.position().is_finished()},
                           {"illegalMoves", game.illegal_moves},
                           {"checksum", game.checksum()}});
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
  node = with_aids(std::move(node), game.aids);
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
  SavedGame game{read_origin(root, frames, known), read_player(root), {}, {}, read_aids(root)};
  if (game.origin.start && game.origin.start->is_finished())
    root.at("start").fail("the board is full");
  for (const Node& frame : frames) {
    game.add(reading(fmt::format("move {}", game.moves() + 1), [&] {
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

SavedGame read_game_on(const fs::path& file, const SharedRound& round,
                       std::vector<SharedRound> others) {
  if (!round) return read_saved_game(file, others);
  others.insert(others.begin(), round);
  SavedGame game = read_saved_game(file, others);
  if (!game.origin.round || !same_round(*game.origin.round, *round))
    throw UserError(fmt::format("{} is not a game on {}", file.string(), in_quotes(round->id)));
  game.origin.round = round;
  return game;
}

namespace {

void require_word(const Node& node, const char* word) {
  if (!same_key(node.text(), word))
    node.fail(fmt::format("the {} is {}, and this program reads only '{}'", node.key(),
                          in_quotes(node.text()), word));
}

const std::vector<Node>& one_a_move(const Node& list, std::size_t moves) {
  if (list.items().size() != moves)
    list.fail(fmt::format("{} holds {}, for {}", in_quotes(list.key()), list.items().size(),
                          counted(moves, "move")));
  return list.items();
}

template <class Item>
bool begins(const std::vector<Item>& part, const std::vector<Item>& whole) {
  return std::ranges::mismatch(part, whole).in1 == part.end();
}

// Throws UserError unless the game ends at its last move, having used every row.
SavedGame played_out(SavedGame game, ScriptedRound tape) {
  const std::size_t rows = tape.latent_rows.size();
  tape.latent_rows.resize(2 + tape.maximum_moves / kMovesPerRise, {1, 1, 1, 1, 1, 1, 1});
  game.origin.round = std::make_shared<ScriptedRound>(std::move(tape));
  std::size_t rows_used = 1;
  AnyGame again(game.origin);
  while (again.moves() < game.moves()) {
    again.play(game.column(again.moves()));
    if (again.position().moves_until_rise == kMovesPerRise && ++rows_used > rows)
      throw UserError(
          fmt::format("move {}: 'coveredRows' lacks the row that rises", again.moves()));
  }
  if (!again.position().is_finished())
    throw UserError(fmt::format("the game is not over at its last move, {}", game.moves()));
  if (rows_used != rows)
    throw UserError(fmt::format("'coveredRows' holds {}, and the game has {}", counted(rows, "row"),
                                rows_used));
  return as_seen(game);
}

}  // namespace

SavedGame read_tape(const Node& root, const std::vector<SharedRound>& rounds) {
  require_word(root.at("format"), "drop7-recorded-game-v2");
  require_word(root.at("ruleset"), "drop7-hardcore-5-v1");
  const std::vector<Node>& columns = root.at("columns").items();
  if (columns.empty() || columns.size() > kLongestSavedGame)
    root.at("columns").fail("a tape has 1 to " + with_commas(kLongestSavedGame) + " moves");

  SavedGame game{{}, {"tape", true}};
  ScriptedRound tape{"", "", static_cast<int>(columns.size()), {}, {}};
  const std::vector<Node>& discs = one_a_move(root.at("discs"), columns.size());
  for (std::size_t move = 0; move < columns.size(); ++move) {
    reading(fmt::format("move {}", move + 1), [&] {
      game.add(static_cast<int>(columns[move].integer(0, kColumns - 1)));
      tape.discs.push_back(static_cast<std::uint8_t>(discs[move].integer(1, kDiscs)));
    });
  }
  if (const Node* latent = root.find("dropLatentValues")) {
    for (const Node& value : one_a_move(*latent, columns.size())) {
      if (value.kind() != Node::Kind::kNull) value.fail("no cover is dropped in Hardcore mode");
    }
  }
  for (const Node& row : root.at("coveredRows").items())
    tape.latent_rows.push_back(read_hidden_row(row));

  game = played_out(game, tape);
  for (const SharedRound& round : rounds) {
    if (tape.maximum_moves > round->maximum_moves || !begins(tape.discs, round->discs) ||
        !begins(tape.latent_rows, round->latent_rows))
      continue;
    game.origin = {.round = round};
    break;
  }
  return game;
}

}  // namespace drop7
