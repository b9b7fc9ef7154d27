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

RoundEntry entry_of(const SavedGame& game) {
  if (!game.origin.round)
    throw UserError(
        "the game is not on a round that is known here; a tape's round goes in --round");
  if (game.moves.columns.empty()) throw UserError("the game has no moves");
  if (game.illegal_moves != 0)
    throw UserError("its player made " + counted(game.illegal_moves, "illegal move"));
  const Totals totals = totals_of(game.played());
  if (!totals.is_over && std::ssize(game.moves.columns) != game.origin.most_moves())
    throw UserError(
        fmt::format("the game is not over after move {}, its last", game.moves.columns.size()));
  const PlayedBy& by = game.player;
  if (trim(by.name).empty()) throw UserError("an entry needs a name");
  return {.round = entry_text(game.origin.name(), "a round's id"),
          .player = {entry_text(by.name, "a name"), by.is_person,
                     entry_text(by.policy_sha256, "a hash"), entry_text(by.revision, "a revision")},
          .time = utc_time_text(),
          .columns = game.columns(),
          .score = totals.score,
          .checksum = totals.checksum,
          .aids = game.aids};
}

void review_entry(RoundEntry& entry, const SavedGame& game, const LoadedLeaf& judge, int threads) {
  // Without its hints, since only the columns are trusted.
  const ReviewedGame moves = unreviewed(SavedGame{game.origin, {}, game.moves});
  entry.loss_per_move = std::llround(
      mean_loss(review_of({moves}, judge, {.worst = 0, .threads = threads}).losses()).mean);
  entry.judge_sha256 = judge.info.model_sha256;
}

SavedGame game_of(const RoundEntry& entry, SharedRound round) {
  SavedGame game{{.round = std::move(round)}, entry.player, {}, entry.aids};
  for (const char column : entry.columns) game.moves.add(column - '0');
  return game;
}

}  // namespace drop7
