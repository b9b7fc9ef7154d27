#pragma once

// games.journal: a screen's games as they finish, a checksummed line each.

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/file.h"
#include "base/runtime/progress.h"
#include "play/game_json.h"
#include "records/shard.h"

namespace drop7 {

// With its newline. A line that is torn or damaged reads as nothing.
std::string journal_line(const ArmGame& entry);
std::optional<ArmGame> parse_journal_line(std::string_view line);

struct JournalContents {
  std::string plan_sha256;
  Shard shard;
  std::vector<ArmGame> entries{};
  std::size_t whole_bytes = 0;  // up to the last newline
};

// Passes over damaged lines, whose games count as unplayed. Throws UserError.
JournalContents read_journal(const std::filesystem::path& file);

// For one thread at a time.
class Journal {
 public:
  // Begins the file, or takes it up. Throws UserError if it belongs to another plan or shard.
  Journal(const std::filesystem::path& file, const std::string& plan_sha256, const Shard& shard);

  // What the file held when it was taken up.
  const std::vector<ArmGame>& earlier() const { return earlier_.entries; }

  // The game then survives the process. The disk is synced about once a second, and by sync().
  // Thread-safe.
  void append(const ArmGame& entry);
  void sync();
  // Leaves it as it was taken up.
  void drop_new_games();

 private:
  JournalContents earlier_;
  AppendFile file_;
  std::mutex mutex_;
  Stopwatch since_sync_;
};

}  // namespace drop7
