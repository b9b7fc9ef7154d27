#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/pages/chart.h"
#include "web/pages/film.h"
#include "web/pages/pages.h"

namespace drop7 {
namespace {

// Those of the worst mistakes, which the page can then step through; or the only one.
Node films_of(const Review& review, const std::string& judge) {
  constexpr std::size_t kMostFilms = 48;
  std::vector<std::size_t> games;
  if (review.games.size() == 1) games.push_back(0);
  for (const Mistake& mistake : review.worst) {
    if (games.size() < kMostFilms && std::ranges::count(games, mistake.game) == 0)
      games.push_back(mistake.game);
  }
  Node films = Node::list();
  for (const std::size_t game : games)
    films.push(reviewed_film(review, game, review.games[game].origin.name(), judge));
  return films;
}

Html common_section(const std::vector<Loss>& losses) {
  const Strip strip({0, 100});
  Html tables;
  for (const LossSplit& split : split_losses(losses)) {
    Table table = band_table(split);
    for (std::size_t i = 0; const LossBand& band : split.bands) {
      const double of_moves = 100.0 * band.moves / std::max<double>(losses.size(), 1);
      table[i++].push_back(picture(
          strip.scale(), strip.bar(std::clamp(100 * band.share, 0.0, 100.0), of_moves, "s0")));
    }
    tables += html_table(table);
  }
  return section("What the mistakes have in common",
                 "A bar is a share of all the points lost. The dashed line is the same band's "
                 "share of the moves.",
                 tables);
}

// Of a finished game.
std::string cause_of(const ReviewedGame& game) {
  const double luck = -game.luck(kEndgameMoves);
  const double loss = game.loss(kEndgameMoves);
  if (std::max(luck, loss) < kRisePoints) return "a slow decline";
  return luck > loss ? "bad luck" : "mistakes";
}

Html ending_section(const Review& review) {
  constexpr std::size_t kMostRows = 200;
  std::map<std::string, int> causes;
  Table table;
  for (const ReviewedGame& game : review.games) {
    const std::string cause = game.is_over() ? cause_of(game) : "being stopped";
    ++causes[cause];
    if (table.size() < kMostRows) table.push_back(game_row(game) + Row{{"", "ended by", cause}});
  }
  std::vector<Fact> facts;
  facts.reserve(causes.size());
  for (const auto& [cause, count] : causes)
    facts.emplace_back("Ended by " + cause, std::to_string(count));
  return section(
      "How the games end",
      "Luck is what the discs and hidden numbers gave or took, and losses are what the moves gave "
      "away. A game ends by whichever cost more in its last ten moves, or by a slow decline "
      "if neither cost a rise.",
      tiles(facts) + html_table(table));
}

}  // namespace

std::string review_page(const std::string& player, const Review& review, const std::string& judge) {
  const std::vector<Loss> losses = review.losses();
  const Html answer =
      fmt::format("{} loses {} points a move, over {} of {}.", player, to_text(mean_loss(losses)),
                  counted(losses.size(), "move"), counted(review.games.size(), "game")) +
      tag("small",
          fmt::format("A move's loss is how far it falls short of the best column, by the judge: "
                      "{}, which values the points still to come, {}.",
                      judge, review.rolled_out ? "with rollouts" : "looking several moves ahead"));
  return offline_page(
      {"Review of " + player, answer,
       tag("div id='review'") + common_section(losses) + ending_section(review)},
      Node::table({{"films", films_of(review, judge)}, {"mistakes", review.worst.size()}}));
}

}  // namespace drop7
