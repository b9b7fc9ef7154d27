// The part of play/saved/game_file.h that has a policy play a game.

#include "base/files/sha256.h"
#include "base/runtime/progress.h"
#include "drop7/version.h"
#include "play/game.h"
#include "play/saved/game_file.h"
#include "search/record.h"

namespace drop7 {
namespace {

// A program or a registered model may have changed under the same name, so it is asked some of the
// game's moves again. A player that varies by chance is not taken for another, unless it gives the
// same new answer four times.
bool now_plays_otherwise(const Policy& policy, const SavedGame& game) {
  const int step = std::max(game.moves() / 8, 8);
  for (int move = game.moves() - 1; move >= 0; move -= step) {
    const SavedGame before{game.origin, {}, game.columns.substr(0, move)};
    const auto ask = [&] { return policy.decide(before.standing().position()).column; };
    const int column = ask();
    if (column != game.column(move) && ask() == column && ask() == column && ask() == column)
      return true;
  }
  return false;
}

}  // namespace

PlayedBy played_by(const PolicyInfo& policy) {
  return {policy.name, false, sha256_of(bytes_of(to_json_line(player_identity(policy)))),
          "drop7 " + std::string(program_version())};
}

std::optional<GameRecord> play_on(SavedGame& game, const Policy& policy, GameSettings settings) {
  const int earlier = game.moves();
  settings.should_stop = stop_requested;
  settings.impose = [&](int number, const Position& /*position*/) {
    return number < earlier ? std::optional(game.column(number)) : std::nullopt;
  };
  settings.on_move = [&, then = settings.on_move](const PlayedMove& move) {
    if (move.number < earlier) return;
    game.add(move.decision.column);
    if (then) then(move);
  };
  settings.keep_moves = true;
  std::optional<GameRecord> record = play_from(policy, game.origin, settings);
  if (!record) return record;
  game.illegal_moves = record->illegal_decisions + record->incomplete_decisions;
  game.values = record->played->values;
  return record;
}

GameRecord play_on(SavedGame& game, const Policy& policy, GameSettings settings,
                   const fs::path& file) {
  const auto save = [&] {
    if (!file.empty()) write_saved_game(file, game);
  };
  Stopwatch since_saved;
  settings.on_move = [&](const PlayedMove& /*move*/) {
    constexpr double kSecondsApart = 10;
    if (since_saved.seconds() < kSecondsApart) return;
    save();
    since_saved = {};
  };
  const std::optional<GameRecord> record = play_on(game, policy, settings);
  save();
  if (!record) throw Interrupted(interruption_text(!file.empty()));
  return *record;
}

bool take_earlier_moves(SavedGame& game, const Policy& policy, const fs::path& file) try {
  const SavedGame was = read_game_on(file, game.origin.round);
  if (was.player != game.player || was.origin != game.origin || was.illegal_moves != 0)
    return false;
  if (now_plays_otherwise(policy, was)) return false;
  game.columns = was.columns;
  return true;
} catch (const UserError&) {
  return false;
}

SavedGame game_by(const Policy& policy, const Origin& origin, const GameSettings& settings) {
  const PolicyInfo info = policy.info();
  SavedGame game{origin, played_by(info)};
  const std::optional<GameRecord> record = play_on(game, policy, settings);
  if (!record) throw Interrupted(interruption_text(false));
  require_no_forfeits(info.name, {&*record, 1});
  return game;
}

}  // namespace drop7
