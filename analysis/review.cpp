#include "analysis/review.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/deep_value.h"
#include "base/runtime/gather.h"
#include "base/runtime/progress.h"
#include "search/leaf_memo.h"
#include "search/tree/settings.h"

namespace drop7 {
namespace {

// None is a suite's usual draw.
constexpr std::uint32_t kSurveyDraw = 0x52455631;
constexpr std::uint32_t kCheckingDraw = kSurveyDraw + 1;
constexpr std::uint32_t kConfirmingDraw = kSurveyDraw + 2;
constexpr std::uint32_t kMeasuringDraw = kSurveyDraw + 3;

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

// Fills in what the first draw shows.
void survey(const Leaf& judge, const ReviewedGame& game, ReviewedMove& move) {
  constexpr double kRivalsMargin = 0.5 * kRisePoints;
  const ColumnValues values = deep_values(judge, move.played.before, Care::kSurvey, kSurveyDraw);
  const int played = move.played.decision.column;
  const int best = best_of(values);
  move.better = values[best] > values[played] && !move.hinted ? best : played;
  move.value = values[best].value_or(0);
  move.luck = luck_of(move.played, game.origin, judge).total();
  for (int column = 0; column < kColumns; ++column) {
    if (column != played && values[column] > move.value - kRivalsMargin) move.rivals |= 1 << column;
  }
}

// `loss_by(draw)` is how much better than the column played the better one is.
template <class LossBy>
void measure(ReviewedMove& move, const LossBy& loss_by) {
  if (move.better == move.played.decision.column) return;
  move.gain = loss_by(kCheckingDraw);
  if (move.gain > 0) move.loss = std::max(loss_by(kMeasuringDraw), 0.0);
  if (move.loss == 0) move.better = move.played.decision.column;
}

void measure_by_rollouts(const LossRoller& roller, ReviewedMove& move) {
  const int played = move.played.decision.column;
  const RolledChoice choice = roller.choose(move.played.before, played, move.rivals, kSurveyDraw);
  move.better = choice.better;
  move.lead = choice.lead;
  measure(move, [&](std::uint32_t draw) {
    return roller.loss(move.played.before, played, move.better, draw);
  });
}

// The moves that are still suspected, the greatest loss first.
class Suspects {
 public:
  using LossOf = std::function<double(ReviewedMove&, const ReviewedGame&)>;

  Suspects(std::vector<ReviewedGame>& games, KeyedJournal& journal)
      : games_(games), journal_(journal) {
    for (std::size_t game = 0; game < games.size(); ++game) {
      for (std::size_t move = 0; move < games[game].moves.size(); ++move)
        all_.push_back({game, move, 0});
    }
  }

  // With no threads, `loss_of` may start its own.
  void measure(const char* label, std::optional<int> threads, const LossOf& loss_of) {
    ProgressMeter meter(label, all_.size(), "moves");
    const auto judge = [&](std::uint64_t index) {
      ReviewedGame& game = games_[all_[index].game];
      ReviewedMove& move = game.moves[all_[index].move];
      const Origin& origin = game.origin;
      std::string key =
          fmt::format("{} {} {} {} {}", label, origin.seed.value_or(0), move.played.number,
                      to_text(move.played.before), move.played.decision.column);
      // Only a seed's own game is known by those.
      if (origin.round || origin.start || move.hinted)
        key += fmt::format(" {} {} {}", to_text(move.played.after), move.played.result.points,
                           move.hinted);
      const std::vector<double> kept = journal_.once(key, [&] {
        const double loss = loss_of(move, game);
        return std::vector{loss,
                           move.loss,
                           move.gain,
                           move.value,
                           move.luck,
                           move.lead,
                           static_cast<double>(move.better),
                           static_cast<double>(move.rivals)};
      });
      auto figure = kept.begin();
      for (double* field :
           {&all_[index].loss, &move.loss, &move.gain, &move.value, &move.luck, &move.lead})
        *field = *figure++;
      move.better = static_cast<int>(*figure++);
      move.rivals = static_cast<ColumnSet>(*figure);
      meter.advance();
    };
    if (threads) return gathering_for(*threads, all_.size(), judge);
    for (std::size_t index = 0; index < all_.size(); ++index) judge(index);
  }

  // Measures them, and keeps those with a loss above 0.
  void sift(const char* label, std::optional<int> threads, const LossOf& loss_of) {
    measure(label, threads, loss_of);
    std::erase_if(all_, [](const Mistake& mistake) { return mistake.loss <= 0; });
    std::ranges::stable_sort(all_, std::greater(), &Mistake::loss);
  }

  void keep_worst(std::size_t count) { all_.resize(std::min(all_.size(), count)); }
  const std::vector<Mistake>& all() const { return all_; }

 private:
  std::vector<ReviewedGame>& games_;
  KeyedJournal& journal_;
  std::vector<Mistake> all_;
};

// The search of `best`, and so of the hints, over the judge.
std::shared_ptr<const Policy> second_opinion(const LoadedLeaf& judge) {
  return tree_policy({.name = "judge", .load = [&](const PolicySpec& /*spec*/) { return judge; }})
      .make({});
}

void sift_by_deep_values(Suspects& suspects, const LoadedLeaf& loaded,
                         const ReviewSettings& settings) {
  const Leaf& judge = *loaded.leaf;
  const std::shared_ptr<const Policy> search = second_opinion(loaded);
  suspects.sift("Reviewing", settings.threads, [&](ReviewedMove& move, const ReviewedGame& game) {
    survey(judge, game, move);
    measure(move,
            [&](std::uint32_t draw) { return measured_loss(judge, move, Care::kMeasure, draw); });
    const bool is_suspect =
        move.loss > 0 && settings.worst != 0 &&
        search->decide(move.played.before).column != move.played.decision.column;
    return is_suspect ? move.loss : 0;
  });
  suspects.keep_worst(settings.worst);
  suspects.sift("Confirming", settings.threads, [&](ReviewedMove& move, const auto& /*game*/) {
    return measured_loss(judge, move, Care::kConfirm, kConfirmingDraw);
  });
}

void sift_by_rollouts(Suspects& suspects, const LoadedLeaf& judge, const LossTrials& trials,
                      const ReviewSettings& settings) {
  suspects.measure("Reviewing", settings.threads, [&](ReviewedMove& move, const auto& game) {
    survey(*judge.leaf, game, move);
    return move.loss;
  });
  const LossRoller roller(trials, judge, settings.threads);
  suspects.sift("Rolling out", {}, [&](ReviewedMove& move, const auto& /*game*/) {
    if (move.rivals != 0) measure_by_rollouts(roller, move);
    return move.loss;
  });
  suspects.keep_worst(settings.worst);
  suspects.sift("Confirming", {}, [&](ReviewedMove& move, const auto& /*game*/) {
    return roller.loss(move.played.before, move.played.decision.column, move.better,
                       kConfirmingDraw);
  });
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

std::vector<Loss> Review::losses(double ReviewedMove::*figure) const {
  std::vector<Loss> all;
  for (std::size_t game = 0; game < games.size(); ++game) {
    for (const ReviewedMove& move : games[game].moves)
      all.push_back({move.played.before, move.*figure, game});
  }
  return all;
}

ReviewedGame unreviewed(const SavedGame& saved) {
  ReviewedGame game{saved.origin, {}};
  for (const PlayedMove& played : saved.played())
    game.moves.push_back({played, saved.aids.was_hinted(played)});
  return game;
}

Review review_of(std::vector<ReviewedGame> games, const LoadedLeaf& judge,
                 const ReviewSettings& settings) {
  require_deep_judge(judge);
  Review review{std::move(games), {}, settings.trials.has_value()};
  KeyedJournal none;
  Suspects suspects(review.games, settings.journal != nullptr ? *settings.journal : none);
  if (settings.trials) {
    sift_by_rollouts(suspects, judge, *settings.trials, settings);
  } else {
    sift_by_deep_values(suspects, judge, settings);
  }
  review.worst = suspects.all();
  return review;
}

namespace {

MeanAndError behind(const RolloutFigures& figures, int column) {
  return std::ranges::find(figures.columns, column, &ColumnFigures::column)->behind;
}

}  // namespace

RolledChoice LossRoller::choose(const Position& position, int played, ColumnSet rivals,
                                std::uint32_t draw) const {
  const RolloutFigures figures = roll(position, rivals | 1 << played, draw, true);
  const MeanAndError lead = behind(figures, played);
  return {lead.mean > lead.standard_error.value_or(0) ? figures.leader : played, lead.mean};
}

double LossRoller::loss(const Position& position, int played, int better,
                        std::uint32_t draw) const {
  const RolloutFigures figures = roll(position, 1 << played | 1 << better, draw, false);
  return behind(figures, played).mean - behind(figures, better).mean;
}

RolloutFigures LossRoller::roll(const Position& position, ColumnSet columns, std::uint32_t draw,
                                bool drops_columns) const {
  const RolloutSettings settings{.position = position,
                                 .columns = columns,
                                 .seed = mix(sample_seed(position)) + draw,
                                 .horizon = trials_.horizon,
                                 .most_trials = trials_.count,
                                 .drops_columns = drops_columns,
                                 .threads = threads_};
  return roll_out(*trials_.player, judge_, settings).figures;
}

}  // namespace drop7
