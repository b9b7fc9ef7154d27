#include "analysis/replay.h"

namespace drop7 {
namespace {

std::string ending_of(const GameRecord& record) {
  if (record.illegal_decisions != 0) return "forfeited by an illegal move";
  if (record.incomplete_decisions != 0) return "forfeited for want of an answer";
  return record.censored ? "stopped unfinished" : "game over";
}

}  // namespace

Replay replay_of(const Policy& policy, SavedGame game, const GameSettings& settings) {
  const bool is_given = !game.columns.empty();
  const std::string name = policy.info().name;
  Replay replay{{}, is_given ? game.player.name : name, name, {}, {}};
  GameSettings playing{.move_cap = settings.move_cap,
                       .allow_protected_seeds = settings.allow_protected_seeds,
                       .keep_moves = true};
  if (is_given) {
    playing.move_cap = game.standing().moves();
    playing.impose = [&](int number, const Position& /*position*/) { return game.column(number); };
  }

  std::int64_t score = 0;
  playing.on_move = [&](const PlayedMove& played) {
    ReplayMove& move =
        replay.moves.emplace_back(ReplayMove{played, {}, score += played.result.points});

    if (is_given) move.played.decision.values = policy.decide(played.before).values;
    if (settings.judge != nullptr)
      move.luck = luck_of(played, game.origin, *settings.judge, settings.judge_depth);
  };
  const GameRecord record = play_from(policy, game.origin, playing).value();
  replay.ending = ending_of(record);
  game.columns = record.played->columns;
  replay.game = std::move(game);
  return replay;
}

void add_review(Replay& replay, const LoadedLeaf& judge, int threads) {
  constexpr std::size_t kMarked = 6;

  replay.review =
      review_of({unreviewed(replay.game)}, judge, {.worst = kMarked, .threads = threads});
}

std::optional<std::size_t> first_different_move(const Replay& a, const Replay& b) {
  for (std::size_t i = 0; i < std::min(a.moves.size(), b.moves.size()); ++i) {
    if (a.moves[i].played.decision.column != b.moves[i].played.decision.column) return i;
  }
  return std::nullopt;
}

}  // namespace drop7
