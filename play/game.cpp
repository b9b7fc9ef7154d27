#include "play/game.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <vector>

#include "base/runtime/gather.h"
#include "play/block.h"
#include "play/luck.h"

namespace drop7 {
namespace {

double thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// Counts the decision, and says whether it can be played.
bool accept(const Decision& decision, const Position& position, GameRecord& record) {
  record.work += decision.work;
  record.plies += decision.depth;
  const Forfeit forfeit = forfeit_of(decision, position);
  record.incomplete_decisions += static_cast<int>(forfeit == Forfeit::kIncomplete);
  record.illegal_decisions += static_cast<int>(forfeit == Forfeit::kIllegal);
  return !record.forfeited();
}

void count(const MoveResult& result, GameRecord& record) {
  ++record.moves;
  record.score += result.points;
  record.cleared += result.cleared;
  record.revealed += result.revealed;
  record.max_chain = std::max(record.max_chain, result.waves);
}

// `luck_in` judges a move. It is called once the game has been timed, and only with a judge.
template <class Game, class LuckIn>
std::optional<GameRecord> play(const Policy& policy, Game game, const Origin& origin,
                               const GameSettings& settings, const LuckIn& luck_in) {
  const WorkClock clock;
  const double cpu_at_start = thread_cpu_seconds();
  const int move_cap = std::min(settings.move_cap, origin.most_moves());
  GameRecord record{origin.seed.value_or(0)};
  if (settings.keep_moves) record.played = std::make_shared<SavedGame>(SavedGame{origin});
  std::vector<PlayedMove> history;
  double occupied = 0;
  while (!game.position().is_finished() && record.moves < move_cap) {
    // The policy gets a copy, so that its argument's address leads to no seed or hidden number.
    PlayedMove move{record.moves, game.position(), {}, {}, {}};
    const std::optional<int> imposed =
        settings.impose ? settings.impose(move.number, move.before) : std::nullopt;
    if (!imposed || settings.keep_values) move.decision = policy.decide(move.before);
    if (imposed) move.decision.column = *imposed;
    // Asked after the decision, because a stop may have cut it short.
    if (settings.should_stop && settings.should_stop()) return std::nullopt;
    if (!accept(move.decision, move.before, record)) break;
    move.result = game.play(move.decision.column);
    move.after = game.position();
    count(move.result, record);
    record.columns_hash = mix(record.columns_hash + kGoldenStep + move.decision.column);
    if (settings.keep_moves) record.played->add(move.decision.column, imposed.has_value());
    if (settings.keep_moves && settings.keep_values) {
      for (const std::optional<double>& value : move.decision.values)
        record.played->values.push_back(static_cast<float>(value.value_or(NAN)));
    }
    occupied += move.after.board.disc_count();
    if (settings.on_move) settings.on_move(move);
    if (settings.judge != nullptr) history.push_back(move);
  }
  record.mean_occupied = occupied / std::max(record.moves, 1);
  record.censored = !game.position().is_finished() && !record.forfeited();
  record.wall_seconds = clock.seconds();
  // The thread may have played other games meanwhile.
  record.cpu_seconds = std::min(thread_cpu_seconds() - cpu_at_start, record.wall_seconds);
  for (const PlayedMove& move : history) record.luck += luck_in(move);
  return record;
}

}  // namespace

std::optional<GameRecord> play_game(const Policy& policy, std::uint32_t seed,
                                    const GameSettings& settings) {
  require_playable({seed, 1}, settings.allow_protected_seeds);
  return play(policy, SeededGame(seed), {seed}, settings, [&](const PlayedMove& move) {
    return luck_of(move, seed, *settings.judge, settings.judge_depth).total();
  });
}

std::optional<GameRecord> play_from(const Policy& policy, const Origin& origin,
                                    const GameSettings& settings) {
  if (origin.seed) require_playable({*origin.seed, 1}, settings.allow_protected_seeds);
  return play(policy, AnyGame(origin), origin, settings, [&](const PlayedMove& move) {
    return luck_of(move, origin, *settings.judge, settings.judge_depth).total();
  });
}

std::optional<GameRecord> play_trial(const Policy& policy, const TrialGame& trial, int column,
                                     GameSettings settings) {
  settings.impose = [column](int number, const Position& /*position*/) {
    return number == 0 ? std::optional(column) : std::nullopt;
  };
  return play(policy, trial, {trial.number()}, settings, [&](const PlayedMove& move) {
    const MoveLuck luck = luck_of(move, trial.stream(), *settings.judge, settings.judge_depth);
    return move.number == 0 ? luck.reveals : luck.total();
  });
}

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
