// One game as a file, whatever its chance came from. It has the shape of the published project's
// replay, with further keys (see docs/formats.md).
#pragma once

#include <string>
#include <vector>

#include "base/files/path.h"
#include "play/game.h"
#include "play/round_file.h"

namespace drop7 {

constexpr int kLongestSavedGame = 20'000;  // moves

struct PlayedBy {
  std::string name;
  bool is_person = false;
  std::string policy_sha256{};  // of its search, parameters and model; empty if unknown
  std::string revision{};       // of the program that played

  friend bool operator==(const PlayedBy&, const PlayedBy&) = default;
};

// A policy of this program.
PlayedBy played_by(const PolicyInfo& policy);

// A hint that was given in that position, or a move that was taken back to it.
struct Aid {
  int move = 0;  // from 1
  Position position;
  int column = 0;

  friend bool operator==(const Aid&, const Aid&) = default;
};

struct Aids {
  std::vector<Aid> hints{};
  std::vector<Aid> undos{};

  bool was_hinted(const PlayedMove& move) const;
  void add_to(Node& node) const;
  static Aids read(const Node& node);

  friend bool operator==(const Aids&, const Aids&) = default;
};

struct SavedGame {
  Origin origin;
  PlayedBy player{};
  GameMoves moves{};  // its seed is not used
  Aids aids{};
  int illegal_moves = 0;

  // Throws UserError, naming the move that cannot be played.
  std::vector<PlayedMove> played() const { return played_moves(origin, moves); }
  // A digit a move.
  std::string columns() const;
};

struct Totals {
  std::int64_t score = 0;
  bool is_over = false;
  std::string checksum{};
};
Totals totals_of(const std::vector<PlayedMove>& moves);

// Throws UserError.
Node saved_game_node(const SavedGame& game);

void write_saved_game(const fs::path& file, const SavedGame& game);

// Plays on from its moves, and says how the whole game went; nothing if it was stopped, in which
// case `game` has the moves so far.
std::optional<GameRecord> play_on(SavedGame& game, const Policy& policy, GameSettings settings);
// A whole one. Throws Interrupted, or Forfeited.
SavedGame game_by(const Policy& policy, const Origin& origin, const GameSettings& settings = {});

// Ours, or the published project's replay or tape. It plays the game again, and throws UserError,
// naming the move, where the file says anything else. A file may only name its round if that is a
// gauntlet or among `rounds`; a tape is taken for a game on one of them if it fits.
SavedGame parse_saved_game(std::string_view json, const std::vector<SharedRound>& rounds = {});
SavedGame read_saved_game(const fs::path& file, const std::vector<SharedRound>& rounds = {});

}  // namespace drop7
