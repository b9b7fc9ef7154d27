// One game on the leaderboard.
#pragma once

#include <optional>
#include <string>

#include "play/saved/game_file.h"
#include "search/spec.h"

namespace drop7 {

// A whole game on a round, with what the leaderboard knows of it.
struct RankedGame : SavedGame {
  // The score and the checksum of its columns, kept so that a listing plays nothing again.
  std::int64_t score = 0;
  std::string kept_checksum{};
  std::string time{};
  std::int64_t id = 0;  // once it is added; never used again
  // The program that added it played it, so its player is more than declared.
  bool observed = false;
  bool first_attempt = false;  // the server saw its player neither play nor watch the round before
  std::optional<std::int64_t> loss_per_move{};  // by review
  std::string judge_sha256{};
  std::int64_t rank = 0;  // from 1, in a ranking or a receipt; equal scores share one
};

// Trimmed. Throws UserError unless it is fit for an entry; `what` is like "a name".
std::string entry_text(const std::string& text, const char* what);

// Plays its columns again. Throws UserError unless it is a whole game on a round, with no illegal
// move.
RankedGame entry_of(SavedGame game);

// Fills in the loss. Throws UserError or Interrupted.
void review_entry(RankedGame& entry, const LoadedLeaf& judge, int threads);

}  // namespace drop7
