#include "play/saved/saved_game.h"

#include <algorithm>

#include "base/runtime/progress.h"
#include "base/text/text.h"
#include "drop7/typed.h"
#include "drop7/version.h"
#include "play/forfeit.h"
#include "search/record.h"

namespace drop7 {

PlayedBy played_by(const PolicyInfo& policy) {
  return {policy.name, false, sha256_of(bytes_of(to_json_line(player_identity(policy)))),
          "drop7 " + std::string(program_version())};
}

bool Aids::was_hinted(const PlayedMove& move) const {
  return std::ranges::count(hints, Aid{move.number + 1, move.before, move.decision.column}) != 0;
}

void Aids::add_to(Node& node) const {
  for (const auto& [key, aids] : {std::pair("hints", &hints), {"undos", &undos}}) {
    Node& list = node.add(key, Node::list());
    for (const Aid& aid : *aids)
      list.push(Node::table(
          {{"move", aid.move}, {"position", to_text(aid.position)}, {"column", aid.column}}));
  }
}

Aids Aids::read(const Node& node) {
  Aids all;
  for (const auto& [key, aids] : {std::pair("hints", &all.hints), {"undos", &all.undos}}) {
    const Node* list = node.find(key);
    if (list == nullptr) continue;
    if (list->items().size() > kLongestSavedGame)
      list->fail("a game may have at most " + with_commas(kLongestSavedGame) + ' ' + key);
    for (const Node& aid : list->items()) {
      aids->push_back(
          {static_cast<int>(aid.at("move").integer(1, kLongestSavedGame)),
           aid.at("position").parsed([](const std::string& text) { return typed_position(text); }),
           static_cast<int>(aid.at("column").integer(0, kColumns - 1))});
    }
  }
  return all;
}

std::string SavedGame::columns() const {
  std::string digits;
  for (std::size_t move = 0; move < moves.columns.size(); ++move)
    digits += static_cast<char>('0' + moves.column(move));
  return digits;
}

std::optional<GameRecord> play_on(SavedGame& game, const Policy& policy, GameSettings settings) {
  const GameMoves earlier = game.moves;
  settings.should_stop = stop_requested;
  settings.impose = [&](int number, const Position& /*position*/) {
    return number < std::ssize(earlier.columns) ? std::optional(earlier.column(number))
                                                : std::nullopt;
  };
  settings.on_move = [&, then = settings.on_move](const PlayedMove& move) {
    if (move.number < std::ssize(earlier.columns)) return;
    game.moves.add(move.decision.column);
    if (then) then(move);
  };
  std::optional<GameRecord> record = play_from(policy, game.origin, settings);
  if (!record) return record;
  game.illegal_moves = record->illegal_decisions + record->incomplete_decisions;
  game.moves.values = record->played.values;
  return record;
}

SavedGame game_by(const Policy& policy, const Origin& origin, const GameSettings& settings) {
  const PolicyInfo info = policy.info();
  SavedGame game{origin, played_by(info)};
  const std::optional<GameRecord> record = play_on(game, policy, settings);
  if (!record) throw Interrupted(interruption_text(false));
  require_no_forfeits(info.name, {&*record, 1});
  return game;
}

Totals totals_of(const std::vector<PlayedMove>& moves) {
  Totals totals;
  TrajectoryChecksum checksum;
  for (const PlayedMove& move : moves) {
    totals.score += move.result.points;
    totals.is_over = move.result.over;
    checksum.add(move);
  }
  totals.checksum = checksum.text();
  return totals;
}

}  // namespace drop7
