#include <fmt/format.h>

#include <algorithm>

#include "analysis/review.h"

namespace drop7 {
namespace {

Row move_cells(const ReviewedGame& game, const ReviewedMove& move) {
  const Position& position = move.played.before;
  return {{"seed", "game", game.origin.name()},
          {"move", "move", move.played.number + 1, decimals<0>},
          {"board", "board", to_text(position.board)},
          {"next", "next", position.next_disc},
          {"rise", "rise", position.moves_until_rise},
          {"played", "played", move.played.decision.column},
          {"better", "better", move.better}};
}

Table game_table(const Review& review) {
  Table table(review.games.size());
  std::ranges::transform(review.games, table.begin(), game_row);
  return table;
}

Table worst_table(const Review& review) {
  Table table;
  for (const Mistake& mistake : review.worst) {
    const ReviewedMove& move = review.move_of(mistake);
    table.push_back(move_cells(review.games[mistake.game], move) +
                    Row{{"loss", "loss", mistake.loss}, {"unconfirmed_loss", "", move.loss}});
  }
  return table;
}

}  // namespace

Row game_row(const ReviewedGame& game) {
  const NumberStyle as_lost = [](double loss) { return signed_with_commas(-loss); };
  return {{"seed", "game", game.origin.name()},
          {"moves", "moves", game.moves.size()},
          {"score", "score", game.score()},
          {"luck", "luck", game.luck(), signed_with_commas},
          {"loss", "losses", game.loss(), as_lost},
          {"over", "", game.is_over()},
          {"endgame_luck", "last 10: luck", game.luck(kEndgameMoves), signed_with_commas},
          {"endgame_loss", "last 10: losses", game.loss(kEndgameMoves), as_lost}};
}

std::string review_summary(const Review& review) {
  const std::vector<Loss> losses = review.losses();
  const std::string at_most =
      review.rolled_out ? fmt::format(", and at most {} by the trials that chose the columns",
                                      to_text(mean_loss(review.losses(&ReviewedMove::lead))))
                        : "";
  return fmt::format(
      "{} points lost a move{}, over {} of {}\n\n{}Luck and losses are in the judge's points, and "
      "do not add up with a score.\n\n{}",
      to_text(mean_loss(losses)), at_most, counted(losses.size(), "move"),
      counted(review.games.size(), "game"), table_text(game_table(review)),
      review.worst.empty()
          ? "No mistake was confirmed.\n"
          : "The worst moves, confirmed on fresh samples\n" + table_text(worst_table(review)));
}

std::string review_text(const Review& review) {
  return review_summary(review) + splits_text(split_losses(review.losses()));
}

Node review_node(const Review& review) {
  Node node = Node::table({{"moves", review.losses().size()}});
  const auto add_mean = [&](const std::string& name, const std::string& of_error,
                            double ReviewedMove::*member) {
    const MeanAndError mean = mean_loss(review.losses(member));
    node.add(name + "_per_move", mean.mean);
    node.add(of_error + "standard_error", mean.standard_error);
  };
  add_mean("loss", "", &ReviewedMove::loss);
  if (review.rolled_out) {
    add_mean("step_gain", "step_gain_", &ReviewedMove::gain);
    add_mean("most_loss", "most_loss_", &ReviewedMove::lead);
  }
  node.add("worst", table_node(worst_table(review)));
  node.add("games", table_node(game_table(review)));
  add_splits(node, split_losses(review.losses()));
  return node;
}

std::string review_csv(const Review& review) {
  std::vector<std::pair<double, std::string>> lines;
  for (const ReviewedGame& game : review.games) {
    for (const ReviewedMove& move : game.moves) {
      std::string line;
      for (const Cell& cell : move_cells(game, move)) line += csv_field(cell.text) + ',';
      lines.emplace_back(move.loss, line + fmt::format("{:.0f},{:.0f},{:.0f}\n", move.loss,
                                                       move.luck, move.value));
    }
  }
  std::ranges::stable_sort(lines, std::greater(), [](const auto& line) { return line.first; });
  std::string text = "seed,move,board,next,rise,played,better,loss,luck,value\n";
  for (const auto& line : lines) text += line.second;
  return text;
}

}  // namespace drop7
