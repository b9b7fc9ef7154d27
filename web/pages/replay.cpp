#include <fmt/format.h>

#include <cmath>

#include "base/text/text.h"
#include "web/pages/film.h"
#include "web/pages/pages.h"

namespace drop7 {
namespace {

Node replay_film(const Replay& replay, const std::string& judge) {
  SavedGame game = replay.game;
  game.player.name = replay.player;
  Node film = film_of(game);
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
  film.add("opinion", Node::table({{"policy", replay.valuer}, {"values", values}}));
  if (!luck.items().empty()) film.add("luck", Node::table({{"judge", judge}, {"parts", luck}}));
  if (replay.review) film.add("review", verdicts_node(*replay.review, 0, judge));
  return film;
}

}  // namespace

std::string replay_page(const std::string& title, const std::vector<Replay>& games,
                        const std::string& judge) {
  std::vector<std::string> sentences;
  Node films = Node::list();
  for (const Replay& game : games) {
    sentences.push_back(fmt::format("{} scored {} points in {} ({}).", game.player,
                                    with_commas(game.moves.empty() ? 0 : game.moves.back().score),
                                    counted(game.moves.size(), "move"), game.ending));
    films.push(replay_film(game, judge));
  }
  std::optional<std::size_t> difference;
  if (games.size() == 2) {
    difference = first_different_move(games[0], games[1]);
    sentences.push_back(difference ? fmt::format("They first differ at move {}.", *difference + 1)
                                   : "They never play different columns.");
  }
  return offline_page({title, join(sentences, " "), tag("div id='replay'")},
                      Node::table({{"films", films}, {"difference", difference}}));
}

}  // namespace drop7
