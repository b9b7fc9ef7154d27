#include "analysis/replay.h"

#include "drop7/seeded_game.h"

namespace drop7 {
namespace {

// Plays the moves again, to see inside them.
template <class Game>
void add_steps(Game game, std::vector<ReplayMove>& moves) {
  for (ReplayMove& move : moves) {
    game.play(move.played.decision.column, [&](const Board& board, const MoveResult& so_far) {
      move.steps.push_back({board, so_far});
    });
  }
}

std::string ending_of(const GameRecord& record) {
  if (record.illegal_decisions != 0) return "forfeited by an illegal move";
  if (record.incomplete_decisions != 0) return "forfeited for want of an answer";
  return record.censored ? "stopped unfinished" : "game over";
}

Replay played_by(const Policy& policy, const ReplaySettings& settings) {
  Replay replay{policy.info().name, {}, {}};
  GameSettings game = settings.game;
  const Leaf* judge = std::exchange(game.judge, nullptr);
  std::int64_t score = 0;
  game.on_move = [&](const PlayedMove& played) {
    replay.moves.push_back({played, {}, {}, score += played.result.points});
    if (judge != nullptr && !settings.round) {
      replay.moves.back().luck = luck_of(played, settings.seed, *judge, settings.game.judge_depth);
    }
  };
  game.should_stop = {};
  const auto record = settings.round ? play_round(policy, *settings.round, game)
                                     : play_game(policy, settings.seed, game);
  replay.ending = ending_of(record.value());
  if (settings.round) {
    add_steps(ScriptedGame(*settings.round), replay.moves);
  } else {
    add_steps(SeededGame(settings.seed), replay.moves);
  }
  return replay;
}

}  // namespace

Replay replay_of(const Policy& policy, const ReplaySettings& settings, const GameMoves& given) {
  if (given.columns.empty()) return played_by(policy, settings);
  ReplaySettings imposed = settings;
  imposed.game.move_cap = static_cast<int>(given.columns.size());
  imposed.game.impose = [&](int number, const Position& /*position*/) {
    return given.column(number);
  };
  Replay replay = played_by(policy, imposed);
  if (replay.moves.size() < given.columns.size()) throw_unplayable(given, replay.moves.size());
  replay.player = "given columns, valued by " + replay.player;
  for (ReplayMove& move : replay.moves) {
    const int column = move.played.decision.column;
    move.played.decision = policy.decide(move.played.before);
    move.played.decision.column = column;
  }
  return replay;
}

void add_review(Replay& replay, const LoadedLeaf& judge, int threads) {
  constexpr std::size_t kMarked = 6;
  ReviewedGame game;
  for (const ReplayMove& move : replay.moves) game.moves.push_back({move.played});
  replay.review = review_of({game}, judge, {.worst = kMarked, .threads = threads});
}

std::optional<std::size_t> first_different_move(const Replay& a, const Replay& b) {
  for (std::size_t i = 0; i < std::min(a.moves.size(), b.moves.size()); ++i) {
    if (a.moves[i].played.decision.column != b.moves[i].played.decision.column) return i;
  }
  return std::nullopt;
}

}  // namespace drop7
