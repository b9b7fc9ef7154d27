#include "web/pages/pages.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/files/embedded.h"
#include "base/pages/chart.h"
#include "base/pages/page.h"
#include "base/text/text.h"
#include "web/pages/replay_frames.h"

namespace drop7 {
namespace {

DROP7_EMBED_FILE(offline_script, DROP7_BUNDLE ".js")
DROP7_EMBED_FILE(offline_style, DROP7_BUNDLE ".css")

// The page's script draws `data` with the board (see web/client/offline.ts).
std::string offline_page(const Page& page, const Node& data) {
  return page_file(page, {text_of(offline_style()), text_of(offline_script()), to_json_line(data)});
}

Node frames_with_values(const Replay& replay, const std::string& judge) {
  SavedGame game = replay.game;
  game.player.name = replay.player;
  Node frames = replay_frames(game);
  Node values = Node::list();
  Node luck = Node::list();
  for (const ReplayMove& move : replay.moves) {
    Node& row = values.push(Node::list());
    for (const std::optional<double>& value : move.played.decision.values)
      row.push(value ? Node(std::llround(*value)) : Node());
    if (move.luck)
      luck.push(
          Node::list(std::array{std::llround(move.luck->disc), std::llround(move.luck->reveals)}));
  }
  frames.add("opinion", Node::table({{"policy", replay.valuer}, {"values", values}}));
  if (!luck.items().empty()) frames.add("luck", Node::table({{"judge", judge}, {"parts", luck}}));
  if (replay.review) frames.add("review", verdicts_node(*replay.review, 0, judge));
  return frames;
}

// Those of the worst mistakes, which the page can then step through; or the only one.
Node replays_of(const Review& review, const std::string& judge) {
  constexpr std::size_t kMostReplays = 48;
  std::vector<std::size_t> games;
  if (review.games.size() == 1) games.push_back(0);
  for (const Mistake& mistake : review.worst) {
    if (games.size() < kMostReplays && std::ranges::count(games, mistake.game) == 0)
      games.push_back(mistake.game);
  }
  Node replays = Node::list();
  for (const std::size_t game : games)
    replays.push(reviewed_frames(review, game, review.games[game].origin.name(), judge));
  return replays;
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

std::string replay_page(const std::string& title, const std::vector<Replay>& games,
                        const std::string& judge) {
  std::vector<std::string> sentences;
  Node replays = Node::list();
  for (const Replay& game : games) {
    sentences.push_back(fmt::format("{} scored {} points in {} ({}).", game.player,
                                    with_commas(game.moves.empty() ? 0 : game.moves.back().score),
                                    counted(game.moves.size(), "move"), game.ending));
    replays.push(frames_with_values(game, judge));
  }
  std::optional<std::size_t> difference;
  if (games.size() == 2) {
    difference = first_different_move(games[0], games[1]);
    sentences.push_back(difference ? fmt::format("They first differ at move {}.", *difference + 1)
                                   : "They never play different columns.");
  }
  return offline_page({title, join(sentences, " "), tag("div id='replay'")},
                      Node::table({{"replays", replays}, {"difference", difference}}));
}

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
      Node::table({{"replays", replays_of(review, judge)}, {"mistakes", review.worst.size()}}));
}

}  // namespace drop7
