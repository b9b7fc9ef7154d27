#include "analysis/leaderboard/entry.h"

#include <fmt/format.h>

#include <cmath>

#include "analysis/review.h"
#include "base/text/text.h"
#include "play/ledger/ledger.h"

namespace drop7 {

std::string entry_text(const std::string& text, const char* what) {
  constexpr std::size_t kLongestLine = 200;
  if (text.size() > kLongestLine || printable(text) != text)
    throw UserError(fmt::format("{} is one line of at most {} bytes, unlike {}", what, kLongestLine,
                                in_quotes(text)));
  return std::string(trim(text));
}

RankedGame entry_of(SavedGame game) {
  if (!game.origin.round)
    throw UserError(
        "the game is not on a round that is known here; a tape's round goes in --round");
  if (game.columns.empty()) throw UserError("the game has no moves");
  if (game.illegal_moves != 0)
    throw UserError("its player made " + counted(game.illegal_moves, "illegal move"));
  if (!game.is_over())
    throw UserError(fmt::format("the game is not over after move {}, its last", game.moves()));
  const PlayedBy by = game.player;
  if (trim(by.name).empty()) throw UserError("an entry needs a name");
  entry_text(game.origin.name(), "a round's id");
  game.player = {entry_text(by.name, "a name"), by.is_person,
                 entry_text(by.policy_sha256, "a hash"), entry_text(by.revision, "a revision")};
  return {game, game.standing().score(), game.checksum(), utc_time_text()};
}

void review_entry(RankedGame& entry, const LoadedLeaf& judge, int threads) {
  // Without its hints, since only the columns are trusted.
  const ReviewedGame moves = unreviewed({entry.origin, {}, entry.columns});
  entry.loss_per_move = std::llround(
      mean_loss(review_of({moves}, judge, {.worst = 0, .threads = threads}).losses()).mean);
  entry.judge_sha256 = judge.info.model_sha256;
}

}  // namespace drop7
