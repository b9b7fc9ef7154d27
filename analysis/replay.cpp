#include "analysis/replay.h"

#include <fmt/format.h>

#include "drop7/error.h"
#include "drop7/seeded_game.h"

namespace drop7 {
namespace {

// For one game on one thread.
class GivenColumns final : public Policy {
 public:
  GivenColumns(const Policy& commentator, const std::vector<int>& columns)
      : commentator_(commentator), columns_(columns) {}

  Decision decide_among(const Position& position, ColumnSet allowed) const override {
    Decision decision = commentator_.decide_among(position, allowed);
    decision.column = columns_.at(played_++);
    decision.complete = true;
    return decision;
  }
  PolicyInfo info() const override {
    return {"given columns, valued by " + commentator_.info().name};
  }

 private:
  const Policy& commentator_;
  const std::vector<int>& columns_;
  mutable std::size_t played_ = 0;
};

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
      replay.moves.back().luck = luck_of(played, settings.seed, *judge);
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

Replay replay_of(const Policy& policy, const ReplaySettings& settings,
                 const std::vector<int>& columns) {
  if (columns.empty()) return played_by(policy, settings);
  ReplaySettings shortened = settings;
  shortened.game.move_cap = static_cast<int>(columns.size());
  Replay replay = played_by(GivenColumns(policy, columns), shortened);
  if (const std::size_t played = replay.moves.size(); played < columns.size()) {
    throw UserError(fmt::format("move {} cannot be played: column {} is full, or the game is over",
                                played + 1, columns[played]));
  }
  return replay;
}

std::optional<std::size_t> first_different_move(const Replay& a, const Replay& b) {
  for (std::size_t i = 0; i < std::min(a.moves.size(), b.moves.size()); ++i) {
    if (a.moves[i].played.decision.column != b.moves[i].played.decision.column) return i;
  }
  return std::nullopt;
}

}  // namespace drop7
