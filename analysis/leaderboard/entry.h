// One game on the leaderboard.
#pragma once

#include <optional>
#include <string>

#include "play/saved/saved_game.h"
#include "search/spec.h"

namespace drop7 {

struct RoundEntry {
  std::int64_t id = 0;  // once it is added; never used again
  std::string round{};
  PlayedBy player{};
  bool observed =
      false;  // the program that added it played it, so its player is more than declared
  std::string time{};
  std::string columns{};
  std::int64_t score = 0;
  std::string checksum{};
  Aids aids{};
  std::optional<std::int64_t> loss_per_move{};  // by review
  std::string judge_sha256{};
  bool first_attempt = false;  // the server saw its player neither play nor watch the round before

  friend bool operator==(const RoundEntry&, const RoundEntry&) = default;
};

// Trimmed. Throws UserError unless it is fit for an entry; `what` is like "a name".
std::string entry_text(const std::string& text, const char* what);

// Plays its columns again. Throws UserError unless it is a whole game on a round, with no illegal
// move.
RoundEntry entry_of(const SavedGame& game);

// Fills in the loss. Throws UserError or Interrupted.
void review_entry(RoundEntry& entry, const SavedGame& game, const LoadedLeaf& judge, int threads);

SavedGame game_of(const RoundEntry& entry, SharedRound round);

}  // namespace drop7
