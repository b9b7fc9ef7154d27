#include "analysis/pages/board.h"

#include <fmt/format.h>

namespace drop7 {
namespace {

constexpr int kCell = 10;  // in the units of a board's drawing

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

}  // namespace

Html board_shapes() {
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

Html small_board(const Board& board, CellSet lit) {
  return tag("svg viewBox='0 0 70 70'", Html::raw(discs(board, lit)));
}

Html large_board(const Position& position, int chosen, int better) {
  std::string markup = discs(position.board);
  if (chosen != kNoColumn) markup += disc_at(position.next_disc, chosen, -1);
  if (better != kNoColumn)
    markup += fmt::format("<path class='better' d='M{} -8h7l-3.5 6z'/>", better * kCell + 1.5);
  for (int column = 0; column < kColumns; ++column) {
    markup += fmt::format("<text class='column' x='{}' y='75' text-anchor='middle'>{}</text>",
                          column * kCell + 5, column);
  }
  return tag(fmt::format("svg viewBox='0 -11 70 88' role='img' aria-label='Board {}'",
                         to_text(position.board)),
             Html::raw(markup));
}

}  // namespace drop7
