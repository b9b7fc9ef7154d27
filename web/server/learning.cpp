#include "analysis/deep_value.h"
#include "base/pages/chart.h"
#include "web/pages/replay_frames.h"
#include "web/server/call.h"

namespace drop7::web {
namespace {

std::int64_t number_in(const std::string& cell) { return parse_integer(cell).value_or(0); }

// The latest first.
Node games_of(const Call& call) {
  constexpr std::int64_t kMostListed = 1000;
  Node games = Node::list();
  for (
      const Database::Row& row : call.kept.query(
          R"(SELECT id, round, time, score, length(columns), is_over, is_aided, iif(verdicts = '', NULL, loss)
FROM games WHERE player = ? ORDER BY rowid DESC LIMIT ?)",
          {call.player, kMostListed})) {
    games.push(Node::table({{"id", row[0]},
                            {"round", row[1]},
                            {"time", row[2]},
                            {"score", number_in(row[3])},
                            {"moves", number_in(row[4])},
                            {"is_over", row[5] == "1"},
                            {"is_aided", row[6] == "1"},
                            {"loss", parse_integer(row[7])}}));
  }
  return games;
}

// Over the player's finished games: the loss a move, and charts of that and of the mean score.
Node progress_of(const Call& call) {
  constexpr int kHeight = 150;
  const Node games = games_of(call);
  std::vector<double> scores;
  Curve losses;
  double lost = 0;
  double moves = 0;
  for (auto game = games.items().rbegin(); game != games.items().rend(); ++game) {
    if (!game->at("is_over").boolean()) continue;
    scores.push_back(game->at("score").real());
    if (game->find("loss") == nullptr) continue;
    lost += game->at("loss").real();
    moves += game->at("moves").real();
    losses.points.push_back({losses.points.size() + 1.0, lost / std::max(moves, 1.0)});
  }
  const Html charts = chart("Mean score so far, by games", {running_mean("", scores)}, kHeight) +
                      chart("Loss a move so far, by games", {losses}, kHeight);
  return Node::table(
      {{"loss", lost / moves}, {"charts", scores.size() > 1 ? charts.markup() : ""}});
}

// Lists the player's puzzles: the unsolved first, and of those the greatest mistake among the least
// missed. The `puzzle` is the one that the address names, or else the first that is unsolved.
Node list_puzzles(const Call& call) {
  const auto select = [&](const std::string& clauses,
                          const std::vector<Database::Argument>& arguments) {
    Node puzzles = Node::list();
    for (const Database::Row& row : call.kept.query(
             "SELECT id, game, move, loss, is_solved, position FROM puzzles WHERE player = ? " +
                 clauses,
             arguments))
      puzzles.push(Node::table({{"id", number_in(row[0])},
                                {"game", row[1]},
                                {"move", number_in(row[2])},
                                {"loss", number_in(row[3])},
                                {"is_solved", row[4] == "1"},
                                {"position", position_node(typed_position(row[5]))}}));
    return puzzles;
  };
  const Database::Row counts =
      call.kept
          .query("SELECT count(*), sum(is_solved) FROM puzzles WHERE player = ?", {call.player})
          .front();
  const Node list = select("ORDER BY is_solved, misses, loss DESC, id LIMIT 100", {call.player});
  Node node = Node::table(
      {{"total", number_in(counts[0])}, {"solved", number_in(counts[1])}, {"list", list}});
  if (!call.option("game").empty()) {
    const Node named = select("AND game = ? AND move = ?",
                              {call.player, call.option("game"), call.option("move")});
    if (named.items().empty()) throw Refusal(Refusal::kNotFound, "you have no such puzzle");
    node.add("puzzle", named.items().front());
  } else if (counts[0] != counts[1] && !list.items().empty()) {
    node.add("puzzle", list.items().front());
  }
  return node;
}

Node answer_puzzle(const Call& call) {
  // Another column will do if it gives away no more than this share of what the mistake did.
  constexpr double kForgiven = 0.2;
  constexpr std::uint32_t kPuzzleDraw = 0x50555a31;
  const auto column = static_cast<int>(call.body().at("column").integer(0, kColumns - 1));
  const auto rows = call.kept.query(
      "SELECT position, played, better, loss, game, move FROM puzzles WHERE id = ? AND player = ?",
      {call.id, call.player});
  if (rows.empty()) throw Refusal(Refusal::kNotFound, "you have no puzzle " + in_quotes(call.id));
  const Database::Row& row = rows.front();
  const Position position = typed_position(row[0]);
  const auto played = static_cast<int>(number_in(row[1]));
  const auto better = static_cast<int>(number_in(row[2]));
  const auto loss = static_cast<double>(number_in(row[3]));

  const SavedGame line = line_from(position, column);
  AnyGame game(line.origin);
  const Node move = play_in_frames(game, column);
  double behind = column == played ? loss : 0;
  if (column != played && column != better) {
    call.engine.think(call.client, [&] {
      const ColumnValues values =
          deep_values(*call.engine.judge().leaf, position, Care::kMeasure, kPuzzleDraw,
                      static_cast<ColumnSet>(1 << column | 1 << better));
      behind = values[better].value_or(0) - values[column].value_or(0);
    });
  }
  const bool is_right = behind <= kForgiven * loss;
  call.kept.query("UPDATE puzzles SET is_solved = ?1, misses = misses + 1 - ?1 WHERE id = ?2",
                  {std::int64_t{is_right}, call.id});
  return Node::table({{"is_right", is_right},
                      {"behind", behind},
                      {"played", played},
                      {"better", better},
                      {"loss", loss},
                      {"game", row[4]},
                      {"number", number_in(row[5])},
                      {"move", move}});
}

}  // namespace

Routes learning_routes() {
  return {{"GET /api/games", games_of},
          {"GET /api/progress", progress_of},
          {"GET /api/puzzles", list_puzzles, "game move"},
          {"POST /api/puzzles/*", answer_puzzle}};
}

}  // namespace drop7::web
