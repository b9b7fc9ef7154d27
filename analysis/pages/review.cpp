#include "analysis/pages/review.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/pages/board.h"
#include "base/pages/chart.h"
#include "base/text/text.h"

namespace drop7 {
namespace {

using Rows = std::vector<std::vector<Html>>;

Html mistake_section(const Review& review) {
  Html figures;
  for (const Mistake& mistake : review.worst) {
    const ReviewedMove& move = review.move_of(mistake);
    const PlayedMove& played = move.played;
    figures +=
        tag("figure",
            large_board(played.before, played.decision.column, move.better) +
                tag("b class='bad'", with_commas(mistake.loss) + " lost") +
                tag("small", fmt::format("played {}, better {}, rise in {}", played.decision.column,
                                         move.better, played.before.moves_until_rise)) +
                tag("small", fmt::format("{}, move {}", review.games[mistake.game].origin.name(),
                                         mistake.move + 1)));
  }
  return section("The worst moves",
                 review.worst.empty() ? "No mistake was confirmed."
                                      : "The disc is over the column played, and the arrow over a "
                                        "better one. Each loss is confirmed on fresh samples.",
                 tag("div class='boards'", figures));
}

Html common_section(const std::vector<Loss>& losses) {
  const Strip strip(Axis({0, 100}), 300);
  Html tables;
  for (const LossSplit& split : split_losses(losses)) {
    Rows rows = {{"By " + split.title, "Moves", "Loss a move", "Of all loss", ""}};
    for (const LossBand& band : split.bands) {
      const double of_moves = 100.0 * static_cast<double>(band.moves) /
                              static_cast<double>(std::max<std::size_t>(losses.size(), 1));
      rows.push_back({band.name, with_commas(band.moves), with_commas(band.mean),
                      fmt::format("{:.0f}%", 100 * band.share),
                      strip.bar(std::clamp(100 * band.share, 0.0, 100.0), of_moves, "s0")});
    }
    tables += html_table(rows, "lrrrl");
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
  Rows rows = {{"Game", "Moves", "Score", "Luck", "Losses", "Last 10: luck", "Losses", "Ended by"}};
  for (const ReviewedGame& game : review.games) {
    const std::string cause = game.is_over() ? cause_of(game) : "being stopped";
    ++causes[cause];
    if (rows.size() > kMostRows) continue;
    rows.push_back({tag("code", game.origin.name()), with_commas(game.moves.size()),
                    with_commas(game.score()), signed_with_commas(game.luck()),
                    signed_with_commas(-game.loss()),

                    signed_with_commas(game.luck(kEndgameMoves)),
                    signed_with_commas(-game.loss(kEndgameMoves)), cause});
  }
  std::vector<Fact> facts;
  facts.reserve(causes.size());
  for (const auto& [cause, count] : causes)
    facts.emplace_back("Ended by " + cause, std::to_string(count));
  return section("How the games end",
                 "A game ends by whichever cost more in its last ten moves, or by a slow decline "
                 "if neither cost a rise.",
                 tiles(facts) + html_table(rows, "lrrrrrrl"));
}

}  // namespace

std::string review_page(const std::string& player, const Review& review) {
  const std::vector<Loss> losses = review.losses();
  const Html figures = tiles({{"Games", with_commas(review.games.size())},
                              {"Moves", with_commas(losses.size())},
                              {"Points lost a move", to_text(mean_loss(losses))}});
  return page("Review of " + player, "Luck and losses are in the judge's points.",
              board_shapes() + figures + mistake_section(review) + common_section(losses) +
                  ending_section(review));
}

}  // namespace drop7
