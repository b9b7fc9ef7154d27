#include "web/pages/replay_frames.h"

#include <cmath>

#include "base/pages/chart.h"

namespace drop7 {
namespace {

// Cells are numbered as in a board's text.
int cell_number(int column, int level) { return (kRows - 1 - level) * kColumns + column; }

// For each disc that pops and each run that pops it: the disc, and the run's first and last cells.
Node pops_on(const Board& board) {
  Node pops = Node::list();
  for (CellSet popped = next_wave(board.planes).popped; popped != 0;) {
    const int bit = std::countr_zero(take_first_cell(popped));
    const int column = bit / 8;
    const int level = bit % 8;
    const auto add_if = [&](int length, int first, int last) {
      if (length == board.at(column, level))
        pops.push(Node::list(std::array{cell_number(column, level), first, last}));
    };
    int left = column;
    int right = column;
    while (left > 0 && board.height(left - 1) > level) --left;
    while (right < kColumns - 1 && board.height(right + 1) > level) ++right;
    add_if(right - left + 1, cell_number(left, level), cell_number(right, level));
    add_if(board.height(column), cell_number(column, board.height(column) - 1),
           cell_number(column, 0));
  }
  return pops;
}

}  // namespace

Node position_node(const Position& position) {
  return Node::table({{"board", to_text(position.board)},
                      {"next", position.next_disc},
                      {"rise", position.moves_until_rise}});
}

Node play_in_frames(AnyGame& game, int column) {
  Node frames = Node::list();
  std::optional<Board> before;
  int shown = 0;
  const MoveResult result = game.play(column, [&](const Board& board, const MoveResult& so_far) {
    Node& frame = frames.push(Node::table({{"board", to_text(board)}}));
    // The rules add the bonus for an empty board after the step that shows it.
    const int points = so_far.points + (board.occupied() == 0 ? kClearPoints : 0);
    if (before) frame.add("points", points - std::exchange(shown, points));
    if (before && next_wave(before->planes).popped != 0) frame.add("pops", pops_on(*before));
    before = board;
  });
  Node move = Node::table({{"column", column},
                           {"points", result.points},
                           {"next", result.over ? 0 : game.position().next_disc},
                           {"rise", game.position().moves_until_rise}});
  move.add("frames", std::move(frames));
  return move;
}

Node replay_frames(const SavedGame& game) {
  AnyGame again(game.origin);
  Node frames =
      Node::table({{"player", game.player.name}, {"start", position_node(again.position())}});
  Node& moves = frames.add("moves", Node::list());
  while (again.moves() < game.moves())
    moves.push(play_in_frames(again, game.column(again.moves())));
  return frames;
}

SavedGame line_from(const Position& position, int column, std::uint16_t draw) {
  SavedGame line{{.seed = kSpentSeeds[draw], .start = position}};
  line.add(column);
  return line;
}

Node reviewed_frames(const Review& review, std::size_t game, const std::string& player,
                     const std::string& judge) {
  SavedGame saved{review.games[game].origin, {player}};
  for (const ReviewedMove& move : review.games[game].moves) saved.add(move.played.decision.column);
  Node frames = replay_frames(saved);
  frames.add("review", verdicts_node(review, game, judge));
  return frames;
}

Node verdicts_node(const Review& review, std::size_t game, const std::string& judge) {
  Node node = Node::table({{"judge", judge}});
  for (const auto& [key, figure] : {std::pair("values", &ReviewedMove::value),
                                    {"luck", &ReviewedMove::luck},
                                    {"losses", &ReviewedMove::loss}}) {
    Node& list = node.add(key, Node::list());
    for (const ReviewedMove& move : review.games[game].moves) list.push(std::llround(move.*figure));
  }
  Node& mistakes = node.add("mistakes", Node::list());
  for (const Mistake& mistake : review.worst) {
    if (mistake.game != game) continue;
    const ReviewedMove& move = review.move_of(mistake);
    const SavedGame line = line_from(move.played.before, move.better);
    AnyGame better(line.origin);
    mistakes.push(Node::table({{"move", mistake.move},
                               {"loss", std::llround(mistake.loss)},
                               {"better", play_in_frames(better, move.better)}}));
  }
  std::vector<PlayedMove> moves(review.games[game].moves.size());
  std::ranges::transform(review.games[game].moves, moves.begin(), &ReviewedMove::played);
  return with_charts(node, moves);
}

Node with_charts(Node verdicts, const std::vector<PlayedMove>& moves) {
  constexpr int kHeight = 170;
  std::vector<Curve> expected(1);
  std::vector<Curve> sums = {{"luck"}, {"skill"}};
  double score = 0;
  double luck = 0;
  double skill = 0;
  for (const PlayedMove& move : moves) {
    const auto verdict = [&](const char* key) {
      return verdicts.at(key).items().at(move.number).real();
    };
    const double x = move.number + 1;
    expected[0].points.push_back({x, score + verdict("values")});
    sums[0].points.push_back({x, luck += verdict("luck")});
    sums[1].points.push_back({x, skill -= verdict("losses")});
    score += move.result.points;
  }
  for (const Node& mistake : verdicts.at("mistakes").items()) {
    ChartPoint& point = expected[0].points.at(mistake.at("move").integer());
    point.mark =
        "Move " + with_commas(point.x) + ": " + with_commas(mistake.at("loss").real()) + " lost";
  }
  verdicts.add("charts", (chart("Expected final score, by move", expected, kHeight) +
                          chart("Added up so far, by move", sums, kHeight))
                             .markup());
  return verdicts;
}

}  // namespace drop7
