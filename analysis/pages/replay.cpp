// Every move is in the page, and the style shows the one that the address names: no script.

#include "analysis/pages/replay.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/pages/board.h"
#include "base/files/embedded.h"
#include "base/pages/chart.h"
#include "base/text/text.h"

namespace drop7 {

DROP7_EMBED(replay_style)

namespace {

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

    figures +=
        tag("figure", small_board(board, next_wave(board.planes).popped) + tag("small", caption));
  }
  return tag("div class='steps'", figures);
}

// The confirmed mistake at that move, if there is one.
const Mistake* mistake_at(const Replay& game, std::size_t index) {
  if (!game.review) return nullptr;
  const auto found = std::ranges::find(game.review->worst, index, &Mistake::move);
  return found == game.review->worst.end() ? nullptr : &*found;
}

int better_column(const Replay& game, std::size_t index) {
  const Mistake* mistake = mistake_at(game, index);
  return mistake != nullptr && game.review ? game.review->move_of(*mistake).better : kNoColumn;
}

Html move_facts(const Replay& game, std::size_t index) {
  const ReplayMove& move = game.moves[index];
  const MoveResult& result = move.played.result;
  std::vector<Fact> facts = {
      {"Result", fmt::format("{} points, {} cleared, {} revealed",
                             signed_with_commas(result.points), result.cleared, result.revealed)}};
  if (move.luck) {
    facts.emplace_back("Luck", fmt::format("{} from the disc, {} from the reveals",
                                           signed_with_commas(move.luck->disc),
                                           signed_with_commas(move.luck->reveals)));
  }
  if (const Mistake* mistake = mistake_at(game, index)) {
    facts.emplace_back("Mistake", tag("b class='bad'", fmt::format("column {} is better by {}",
                                                                   better_column(game, index),
                                                                   with_commas(mistake->loss))));
  }
  return fact_list(facts);
}

std::string outcome(const Replay& game) {
  return fmt::format("{} points in {}, {}",
                     with_commas(game.moves.empty() ? 0 : game.moves.back().score),
                     counted(game.moves.size(), "move"), game.ending);
}

Html panel(const Replay& game, std::size_t series, std::size_t index) {
  Html body = tag("h2", keyed(series, game.player));
  if (index >= game.moves.size()) {
    body += tag("p class='note'", outcome(game));
    const Position last =
        game.moves.empty() ? AnyGame(game.game.origin).position() : game.moves.back().played.after;
    return tag("section", body + tag("div class='play'", large_board(last, kNoColumn)));
  }
  const ReplayMove& move = game.moves[index];
  const PlayedMove& played = move.played;
  body += tag("p class='note'",
              fmt::format("Score {} · rise in {}", with_commas(move.score - played.result.points),
                          played.before.moves_until_rise));
  body += tag("div class='play'",
              large_board(played.before, played.decision.column, better_column(game, index)) +
                  value_table(played));
  return tag("section", body + move_facts(game, index) + cascade(move));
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

// The judge's points to come at each move, with a link at each confirmed mistake.
Html value_line(const std::vector<Replay>& games, std::size_t views) {
  double highest = 0;
  for (const Replay& game : games) {
    if (!game.review) return {};
    for (const ReviewedMove& move : game.review->games[0].moves)
      highest = std::max(highest, move.value);
  }
  const auto down = [&](double value) { return 100 - 90 * value / std::max(highest, 1.0); };
  Html lines;
  Html marks;
  for (std::size_t series = 0; series < games.size(); ++series) {
    const Review& review = games[series].review.value();
    std::string points;
    for (const ReviewedMove& move : review.games[0].moves)
      points += fmt::format("{}.5,{:.1f} ", move.played.number, down(move.value));
    lines +=
        tag(fmt::format("polyline class='line {}' points='{}'", series_colour(series), points));
    for (const Mistake& mistake : review.worst) {
      marks += tag(fmt::format(
          "a class='mark' href='#m{0}' style='left:{1:.2f}%;top:{2:.1f}%' title='Move {0}: {3} "
          "points lost'",
          mistake.move + 1,
          100.0 * (static_cast<double>(mistake.move) + 0.5) / static_cast<double>(views),
          down(review.move_of(mistake).value), with_commas(mistake.loss)));
    }
  }
  return tag("small", fmt::format("The judge's points to come, from 0 to {}; click a red dot for "
                                  "one of the worst mistakes",
                                  with_commas(highest))) +
         tag("div class='values'",
             tag(fmt::format("svg viewBox='0 0 {} 100' preserveAspectRatio='none'", views), lines) +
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
  Html body = board_shapes() + value_line(games, views.count) + timeline(games, views.count);
  for (std::size_t index = 0; index < views.count; ++index) {
    if (index != views.opening()) body += views.view(index);
  }
  // Last, because a style rule can hide only what follows the targeted element.
  body += views.view(views.opening());
  return page(title, subtitle, body, text_of(replay_style()));
}

}  // namespace drop7
