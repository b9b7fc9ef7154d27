#include "play/forfeit.h"

#include <fmt/format.h>

#include <algorithm>

#include "play/block.h"

namespace drop7 {

Forfeit forfeit_of(const Decision& decision, const Position& position) {
  if (!decision.complete) return Forfeit::kIncomplete;
  return can_play(position, decision.column) ? Forfeit::kNone : Forfeit::kIllegal;
}

void require_no_forfeit(std::string_view player, const Decision& decision,
                        const Position& position) {
  const Forfeit forfeit = forfeit_of(decision, position);
  if (forfeit == Forfeit::kNone) return;
  throw Forfeited(fmt::format("{} made an {} decision at {}", player,
                              forfeit == Forfeit::kIllegal ? "illegal" : "incomplete",
                              to_text(position)));
}

void require_no_forfeits(std::string_view player, std::span<const GameRecord> games) {
  const auto first = std::ranges::find_if(games, &GameRecord::forfeited);
  if (first == games.end()) return;
  const BlockTotals totals = totals_of(games);
  throw Forfeited(
      fmt::format("games were forfeited: {} by an illegal decision, {} by an incomplete one, of {}",
                  totals.illegal_decisions, totals.incomplete_decisions, player));
}

}  // namespace drop7
