// Every move is in the page, and the style shows the one that the address names: no script.

#include "report/replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text/text.h"
#include "replay.css.h"
#include "report/chart.h"

namespace drop7 {
namespace {

constexpr int kCell = 10;  // in the units of a board's drawing

// The background of a board, and a disc for each content.
Html shapes() {
  constexpr std::array kColours = {"#2f8f3a", "#a68a00", "#d2691e", "#cf3434",
                                   "#a23fb0", "#1691b0", "#3f5fd9"};
  std::string markup = "<g id='grid'><rect width='70' height='70' rx='1.5' fill='#202838'/>";
  for (int i = 1; i < kColumns; ++i) {
    markup +=
        fmt::format("<path d='M{0} 0V70M0 {0}H70' stroke='#323d54' stroke-width='.3'/>", i * kCell);
  }
  markup += "</g>";
  for (int disc = 1; disc <= kDiscs; ++disc) {
    markup += fmt::format(
        "<g id='d{0}'><circle cx='5' cy='5' r='4.4' fill='{1}'/><text x='5' y='7.1' "
        "text-anchor='middle' style='font-size:6px;font-weight:700;fill:#fff'>{0}</text></g>",
        disc, kColours[disc - 1]);
  }
  markup +=
      "<circle id='d8' cx='5' cy='5' r='4.4' fill='#8b93a1'/><g id='d9'><circle cx='5' cy='5' "
      "r='3' "
      "fill='#8b93a1'/><circle cx='5' cy='5' r='4' fill='none' stroke='#8b93a1' stroke-width='.9' "
      "stroke-dasharray='2 1.14'/></g>";
  return tag("svg width='0' height='0' aria-hidden='true'", tag("defs", Html::raw(markup)));
}

std::string disc_at(int content, int column, int row) {
  return fmt::format("<use href='#d{}' x='{}' y='{}'/>", content, column * kCell, row * kCell);
}

std::string discs(const Board& board, CellSet lit = 0) {
  std::string markup = "<use href='#grid'/>";
  for (int column = 0; column < kColumns; ++column) {
    for (int level = 0; level < board.height(column); ++level) {
      const int row = kRows - 1 - level;
      markup += disc_at(board.at(column, level), column, row);
      if ((lit & cell_at(column, level)) == 0) continue;
      markup += fmt::format("<circle class='lit' cx='{}' cy='{}' r='4.6'/>", column * kCell + 5,
                            row * kCell + 5);
    }
  }
  return markup;
}

// With the next disc held over `chosen`, unless that is kNoColumn.
Html large_board(const Position& position, int chosen) {
  std::string markup = discs(position.board);
  if (chosen != kNoColumn) markup += disc_at(position.next_disc, chosen, -1);
  for (int column = 0; column < kColumns; ++column) {
    markup += fmt::format("<text class='column' x='{}' y='75' text-anchor='middle'>{}</text>",
                          column * kCell + 5, column);
  }
  return tag(fmt::format("svg viewBox='0 -11 70 88' role='img' aria-label='Board {}'",
                         to_text(position.board)),
             Html::raw(markup));
}

Html value_table(const PlayedMove& move) {
  const auto& values = move.decision.values;
  const std::optional<double> best = std::ranges::max(values);
  std::vector<std::vector<Html>> rows = {{"Column", "Value", "Behind"}};
  for (int column = 0; column < kColumns; ++column) {
    const std::optional<double>& value = values[column];
    const std::string unvalued = move.before.board.is_open(column) ? "–" : "full";
    std::vector<Html> row = {std::to_string(column), value ? with_commas(*value) : unvalued,
                             value && value != best ? with_commas(*best - *value) : ""};
    if (column == move.decision.column) {
      row[0] += " played";
      for (Html& cell : row) cell = tag("b class='good'", cell);
    }
    rows.push_back(row);
  }
  return html_table(rows, "lrr");
}

// Each board has the discs that are about to pop ringed.
Html cascade(const ReplayMove& move) {
  Html figures;
  for (std::size_t i = 0; i < move.steps.size(); ++i) {
    const auto& [board, so_far] = move.steps[i];
    const MoveResult before = i == 0 ? MoveResult() : move.steps[i - 1].so_far;
    std::string caption = i == 0                         ? "drop"
                          : so_far.waves == before.waves ? "rise"
                                                         : fmt::format("wave {}", so_far.waves);
    if (i != 0) caption += ", " + signed_with_commas(so_far.points - before.points);
    const Html drawing = Html::raw(discs(board, next_wave(board.planes).popped));
    figures += tag("figure", tag("svg viewBox='0 0 70 70'", drawing) + tag("small", caption));
  }
  return tag("div class='steps'", figures);
}

Html move_facts(const ReplayMove& move) {
  const MoveResult& result = move.played.result;
  std::vector<Fact> facts = {
      {"Result", fmt::format("{} points, {} cleared, {} revealed",
                             signed_with_commas(result.points), result.cleared, result.revealed)}};
  if (move.luck) {
    facts.emplace_back("Luck", fmt::format("{} from the disc, {} from the reveals",
                                           signed_with_commas(move.luck->disc),
                                           signed_with_commas(move.luck->reveals)));
  }
  return fact_list(facts);
}

std::string outcome(const Replay& game) {
  return fmt::format("{} points in {} moves, {}",
                     with_commas(game.moves.empty() ? 0 : game.moves.back().score),
                     game.moves.size(), game.ending);
}

Html panel(const Replay& game, std::size_t series, std::size_t index) {
  Html body = tag("h2", keyed(series, game.player));
  if (index >= game.moves.size()) {
    body += tag("p class='note'", outcome(game));
    const Position last = game.moves.empty() ? opening_position() : game.moves.back().played.after;
    return tag("section", body + tag("div class='play'", large_board(last, kNoColumn)));
  }
  const ReplayMove& move = game.moves[index];
  const PlayedMove& played = move.played;
  body += tag("p class='note'",
              fmt::format("Score {} · rise in {}", with_commas(move.score - played.result.points),
                          played.before.moves_until_rise));
  body += tag("div class='play'",
              large_board(played.before, played.decision.column) + value_table(played));
  return tag("section", body + move_facts(move) + cascade(move));
}

Html link(std::size_t index, std::string_view label, char key) {
  return tag(fmt::format("a href='#m{}' accesskey='{}'", index + 1, key), label);
}

// How full each board is, with a link for each view.
Html timeline(const std::vector<Replay>& games, std::size_t views) {
  Html marks;
  for (std::size_t i = 0; i < views; ++i) {
    marks += tag(fmt::format("a href='#m{}' tabindex='-1'", i + 1),
                 tag(fmt::format("rect x='{}' width='1' height='{}'", i, kCells),
                     tag("title", fmt::format("Move {}", i + 1))));
  }
  for (std::size_t series = 0; series < games.size(); ++series) {
    std::string points;
    for (const ReplayMove& move : games[series].moves) {
      points += fmt::format("{}.5,{} ", move.played.number,
                            kCells - move.played.before.board.disc_count());
    }
    marks +=
        tag(fmt::format("polyline class='line {}' points='{}'", series_colour(series), points));
  }
  return tag("small", "Discs on the board; click to go to a move") +
         tag(fmt::format("svg class='timeline' viewBox='0 0 {} {}' preserveAspectRatio='none'",
                         views, kCells),
             marks);
}

struct Views {
  const std::vector<Replay>& games;
  std::size_t count = 1;  // one a move, and one for the end
  std::optional<std::size_t> difference{};

  std::size_t opening() const { return difference.value_or(0); }

  Html view(std::size_t index) const {
    const std::size_t last = count - 1;
    Html links = link(0, "First", 'f') +
                 link(std::max<std::size_t>(index, 1) - 1, "‹ Previous", 'p') +
                 link(std::min(index + 1, last), "Next ›", 'n') + link(last, "End", 'e');
    if (difference) links += link(*difference, "First difference", 'd');
    links += tag("b", index == last ? "The end" : fmt::format("Move {} of {}", index + 1, last));
    Html panels;
    for (std::size_t series = 0; series < games.size(); ++series)
      panels += panel(games[series], series, index);
    const Html cursor =
        tag(fmt::format("div class='cursor' style='margin-left:{:.2f}%;width:{:.2f}%'",
                        100.0 * index / count, 100.0 / count));
    return tag(fmt::format("div id='m{}' class='move{}'", index + 1,
                           index == opening() ? " opening" : ""),
               cursor + tag("nav", links) + tag("div class='pair'", panels)) +
           "\n";
  }
};

}  // namespace

std::string replay_page(const std::string& title, const std::vector<Replay>& games) {
  Views views{games};
  Html subtitle;
  for (std::size_t series = 0; series < games.size(); ++series) {
    views.count = std::max(views.count, games[series].moves.size() + 1);
    subtitle += keyed(series, games[series].player + ": " + outcome(games[series]) + ".") +
                Html::raw("<br>");
  }
  if (games.size() == 2) {
    views.difference = first_different_move(games[0], games[1]);
    subtitle += views.difference
                    ? fmt::format("They first differ at move {}.", *views.difference + 1)
                    : "They never play different columns.";
  }
  Html body = shapes() + timeline(games, views.count);
  for (std::size_t index = 0; index < views.count; ++index) {
    if (index != views.opening()) body += views.view(index);
  }
  // Last, because a style rule can hide only what follows the targeted element.
  body += views.view(views.opening());
  return page(title, subtitle, body, kReplayStyle);
}

}  // namespace drop7
