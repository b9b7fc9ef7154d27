#include <fmt/format.h>

#include <algorithm>

#include "analysis/review.h"
#include "base/text/text.h"

namespace drop7 {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::vector<std::string> cells_of(const ReviewedGame& game, const ReviewedMove& move) {
  const Position& position = move.played.before;
  return {game.origin.name(),
          std::to_string(move.played.number + 1),
          to_text(position.board),
          std::to_string(position.next_disc),
          std::to_string(position.moves_until_rise),
          std::to_string(move.played.decision.column),
          std::to_string(move.better)};
}

}  // namespace

std::string review_summary(const Review& review) {
  Rows games = {{"game", "moves", "score", "luck", "losses", "last 10: luck", "losses"}};
  for (const ReviewedGame& game : review.games) {
    games.push_back({game.origin.name(), with_commas(game.moves.size()), with_commas(game.score()),
                     signed_with_commas(game.luck()), signed_with_commas(-game.loss()),
                     signed_with_commas(game.luck(kEndgameMoves)),
                     signed_with_commas(-game.loss(kEndgameMoves))});
  }
  Rows worst = {{"game", "move", "board", "next", "rise", "played", "better", "loss"}};
  for (const Mistake& mistake : review.worst) {
    const ReviewedMove& move = review.move_of(mistake);
    worst.push_back(cells_of(review.games[mistake.game], move));
    worst.back().push_back(with_commas(mistake.loss));
  }
  const std::string at_most =
      review.rolled_out ? fmt::format(", and at most {} by the trials that chose the columns",
                                      to_text(mean_loss(review.losses(&ReviewedMove::lead))))
                        : "";
  return fmt::format(
      "{} points lost a move{}\n\n{}Luck and losses are in the judge's points, and do not add up "
      "with a score.\n\n{}",
      to_text(mean_loss(review.losses())), at_most, text_table(games, "lrrrrrr"),
      review.worst.empty()
          ? "No mistake was confirmed.\n"
          : "The worst moves, confirmed on fresh samples\n" + text_table(worst, "lrlrrrrr"));
}

std::string review_text(const Review& review) {
  return review_summary(review) + splits_text(split_losses(review.losses()));
}

Node review_node(const Review& review) {
  const std::vector<Loss> losses = review.losses();
  const MeanAndError loss = mean_loss(losses);
  Node node = Node::table({{"moves", losses.size()},
                           {"loss_per_move", loss.mean},
                           {"standard_error", loss.standard_error}});
  if (review.rolled_out) {
    const MeanAndError lead = mean_loss(review.losses(&ReviewedMove::lead));
    const MeanAndError gain = mean_loss(review.losses(&ReviewedMove::gain));
    node.add("step_gain_per_move", gain.mean);
    node.add("step_gain_standard_error", gain.standard_error);
    node.add("most_loss_per_move", lead.mean);
    node.add("most_loss_standard_error", lead.standard_error);
  }
  Node& worst = node.add("worst", Node::list());
  for (const Mistake& mistake : review.worst) {
    const ReviewedMove& move = review.move_of(mistake);
    const Position& position = move.played.before;
    worst.push(Node::table({{"seed", review.games[mistake.game].origin.name()},
                            {"move", mistake.move + 1},
                            {"board", to_text(position.board)},
                            {"next", position.next_disc},
                            {"rise", position.moves_until_rise},
                            {"played", move.played.decision.column},
                            {"better", move.better},
                            {"loss", mistake.loss},
                            {"unconfirmed_loss", move.loss}}));
  }
  Node& games = node.add("games", Node::list());
  for (const ReviewedGame& game : review.games) {
    games.push(Node::table({{"seed", game.origin.name()},
                            {"moves", game.moves.size()},
                            {"score", game.score()},
                            {"luck", game.luck()},
                            {"loss", game.loss()},
                            {"over", game.is_over()},
                            {"endgame_luck", game.luck(kEndgameMoves)},
                            {"endgame_loss", game.loss(kEndgameMoves)}}));
  }
  add_splits(node, split_losses(losses));
  return node;
}

std::string review_csv(const Review& review) {
  std::vector<std::pair<double, std::string>> rows;
  for (const ReviewedGame& game : review.games) {
    for (const ReviewedMove& move : game.moves)
      rows.emplace_back(move.loss,
                        fmt::format("{},{:.0f},{:.0f},{:.0f}\n", join(cells_of(game, move), ","),
                                    move.loss, move.luck, move.value));
  }
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.first; });
  std::string text = "seed,move,board,next,rise,played,better,loss,luck,value\n";
  for (const auto& row : rows) text += row.second;
  return text;
}

}  // namespace drop7
