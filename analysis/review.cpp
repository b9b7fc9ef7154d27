#include "analysis/review.h"

#include <algorithm>

#include "analysis/deep_value.h"
#include "base/runtime/gather.h"
#include "base/runtime/progress.h"

namespace drop7 {
namespace {

// None is a suite's usual draw.
constexpr std::uint32_t kSurveyDraw = 0x52455631;
constexpr std::uint32_t kMeasuringDraw = kSurveyDraw + 1;
constexpr std::uint32_t kConfirmingDraw = kSurveyDraw + 2;

template <class Figure>
double sum_of(const std::vector<ReviewedMove>& moves, std::size_t last, const Figure& figure) {
  double sum = 0;
  for (const ReviewedMove& move : std::span(moves).last(std::min(last, moves.size())))
    sum += figure(move);
  return sum;
}

double measured_loss(const Leaf& judge, const ReviewedMove& move, Care care, std::uint32_t draw) {
  const int played = move.played.decision.column;
  const ColumnValues values = deep_values(judge, move.played.before, care, draw,
                                          static_cast<ColumnSet>(1 << played | 1 << move.better));
  return values[move.better].value_or(0) - values[played].value_or(0);
}

}  // namespace

double ReviewedGame::score() const {
  return sum_of(moves, SIZE_MAX,
                [](const ReviewedMove& move) { return move.played.result.points; });
}
double ReviewedGame::loss(std::size_t last) const {
  return sum_of(moves, last, [](const ReviewedMove& move) { return move.loss; });
}
double ReviewedGame::luck(std::size_t last) const {
  return sum_of(moves, last, [](const ReviewedMove& move) { return move.luck; });
}

std::vector<Loss> Review::losses() const {
  std::vector<Loss> all;
  for (std::size_t game = 0; game < games.size(); ++game) {
    // A lone game's moves stand in for games, so that it has an error too.
    for (const ReviewedMove& move : games[game].moves)
      all.push_back({move.played.before, move.loss, games.size() > 1 ? game : all.size()});
  }
  return all;
}

ReviewedGame unreviewed(const GameMoves& moves) {
  ReviewedGame game{moves.seed, {}};
  for (const PlayedMove& played : played_moves(moves)) game.moves.push_back({played});
  return game;
}

Review review_of(std::vector<ReviewedGame> games, const LoadedLeaf& judge,
                 const ReviewSettings& settings) {
  require_deep_judge(judge);
  Review review{std::move(games), {}};
  std::vector<Mistake> all;
  for (std::size_t game = 0; game < review.games.size(); ++game) {
    for (std::size_t move = 0; move < review.games[game].moves.size(); ++move)
      all.push_back({game, move, 0});
  }
  const auto for_each_of_all =
      [&](const char* label,
          const std::function<double(ReviewedMove&, const ReviewedGame&)>& loss_of) {
        ProgressMeter meter(label, all.size(), "moves");
        gathering_for(settings.threads, all.size(), [&](std::uint64_t index) {
          if (stop_requested()) throw Interrupted("interrupted in the review");
          ReviewedGame& game = review.games[all[index].game];
          all[index].loss = loss_of(game.moves[all[index].move], game);
          meter.advance();
        });
        std::erase_if(all, [](const Mistake& mistake) { return mistake.loss <= 0; });
        std::ranges::stable_sort(all, std::greater(), &Mistake::loss);
      };

  for_each_of_all("Reviewing", [&](ReviewedMove& move, const ReviewedGame& game) {
    const ColumnValues values =
        deep_values(*judge.leaf, move.played.before, Care::kSurvey, kSurveyDraw);
    const int played = move.played.decision.column;
    const int best = best_of(values);
    move.better = values[best] > values[played] ? best : played;
    move.value = values[best].value_or(0);
    if (game.seed) move.luck = luck_of(move.played, *game.seed, *judge.leaf).total();
    if (move.better != played)
      move.loss = measured_loss(*judge.leaf, move, Care::kMeasure, kMeasuringDraw);
    return move.loss;
  });
  all.resize(std::min(all.size(), settings.worst));
  for_each_of_all("Confirming", [&](ReviewedMove& move, const ReviewedGame& /*game*/) {
    return measured_loss(*judge.leaf, move, Care::kConfirm, kConfirmingDraw);
  });
  review.worst = std::move(all);
  return review;
}

}  // namespace drop7
