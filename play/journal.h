// games.journal: the games of a screen as they finish.
#pragma once

#include "base/runs/keyed_journal.h"
#include "play/game_json.h"
#include "play/shard.h"

namespace drop7 {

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
