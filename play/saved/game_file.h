// One game as a file, whatever its chance came from. It has the shape of drop7-bench's
// replay, with further keys (see docs/formats.md).
#pragma once

#include "base/files/path.h"
#include "play/game.h"
#include "play/round_file.h"

namespace drop7 {

constexpr int kLongestSavedGame = 20'000;  // moves

// A policy of this program.
PlayedBy played_by(const PolicyInfo& policy);

// The members `hints` and `undos` of a table.
Node with_aids(Node table, const Aids& aids);
Aids read_aids(const Node& table);

// Throws UserError.
Node saved_game_node(const SavedGame& game);

void write_saved_game(const fs::path& file, const SavedGame& game);

// Plays on from its moves, and says how the whole game went; nothing if it was stopped, in which
// case `game` has the moves so far.
std::optional<GameRecord> play_on(SavedGame& game, const Policy& policy, GameSettings settings);
// The same, keeping the game in `file` every few seconds and when it ends. Throws Interrupted.
GameRecord play_on(SavedGame& game, const Policy& policy, GameSettings settings,
                   const fs::path& file);
// If `file` holds an earlier attempt at this very game that did not forfeit, by a policy that
// still plays so, takes its moves and returns true.
bool take_earlier_moves(SavedGame& game, const Policy& policy, const fs::path& file);
// A whole one. Throws Interrupted, or Forfeited.
SavedGame game_by(const Policy& policy, const Origin& origin, const GameSettings& settings = {});

// Ours, or drop7-bench's replay or tape. It plays the game again, and throws UserError,
// naming the move, where the file says anything else. A file may only name its round if that is a
// gauntlet or among `rounds`; a tape is taken for a game on one of them if it fits.
SavedGame parse_saved_game(std::string_view json, const std::vector<SharedRound>& rounds = {});
SavedGame read_saved_game(const fs::path& file, const std::vector<SharedRound>& rounds = {});
// The same, but if `round` is not null, it refuses a game of any other.
SavedGame read_game_on(const fs::path& file, const SharedRound& round,
                       std::vector<SharedRound> others = {});

// drop7-bench's tapes: the games of its phone app, with their own chance.

// Of any version.
constexpr std::string_view kTapeFamily = "drop7-recorded-game-";

// As a game on the first of `rounds` that it fits, or else as what was seen. Throws UserError.
SavedGame read_tape(const Node& root, const std::vector<SharedRound>& rounds);

}  // namespace drop7
