// games.journal: the games of a screen as they finish.
#pragma once

#include "base/runs/keyed_journal.h"
#include "base/text/document.h"
#include "play/game.h"
#include "play/shard.h"

namespace drop7 {

// A game's record as JSON, with the published artifact's keys.

// Its luck is written if it was `judged`, and its beta if that was `fitted`. Reading throws
// UserError.
Node game_node(const GameRecord& game, bool judged, bool fitted = false);
GameRecord read_game(const Node& node);

// A game and its arm, on one line: for a journal, or for another rank.
struct ArmGame {
  std::size_t arm = 0;
  GameRecord game;
};
// What a journal calls such a game, like "2 0x01000000".
std::string game_key(std::size_t arm, std::uint32_t seed);
std::string arm_game_json(const ArmGame& played);
ArmGame parse_arm_game(std::string_view json);

struct JournalContents {
  std::string plan_sha256;
  Shard shard;
  std::vector<ArmGame> entries{};
};

// Throws UserError.
JournalContents read_journal(const fs::path& file);

class Journal {
 public:
  // Begins the file, or takes it up. Throws UserError if it belongs to another plan or shard.
  Journal(const fs::path& file, const std::string& plan_sha256, const Shard& shard);

  // What the file held when it was taken up.
  const std::vector<ArmGame>& earlier() const { return earlier_.entries; }

  // As in KeyedJournal.
  void append(const ArmGame& entry) {
    lines_.add(game_key(entry.arm, entry.game.seed), arm_game_json(entry));
  }
  void sync() { lines_.sync(); }
  void drop_new_games() { lines_.drop_new_entries(); }

 private:
  JournalContents earlier_;
  KeyedJournal lines_;
};

}  // namespace drop7
