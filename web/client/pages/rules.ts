// The rules for a newcomer, with examples that the server plays.

import { ask } from "../api";
import { Board } from "../board/board";
import type { Film } from "../board/film";
import { button, fill, h, link, section } from "../dom";

// The rows from the top, the next disc, the moves until the rise, and the digits of one move.
const EXAMPLES: [
  heading: string,
  text: string,
  rows: string,
  next: number,
  rise: number,
  moves: string,
][] = [
  [
    "Pop",
    "A disc pops when its number is the length of the unbroken run that it lies in, across or down. This 3 makes a row of three.",
    "0650000 8888888",
    3,
    5,
    "35",
  ],
  [
    "Reveal",
    "A pop cracks each grey cover beside it, and a second shows its hidden number. Discs fall, and may pop in turn. Each such wave pays more than the last.",
    "0007000 0006000 0059000 8888888",
    3,
    3,
    "442",
  ],
  [
    "Rise",
    "Every five moves a row of covers comes up, for 17,000 points. The game ends when there is no room for it, or for a disc. An empty board pays 70,000.",
    "0700000 0650000 8888888",
    7,
    1,
    "54",
  ],
];

export async function rulesPage(main: HTMLElement): Promise<void> {
  const cards = EXAMPLES.map(async ([heading, text, rows, next, rise, moves]) => {
    const board = rows.replace(/ /g, "").padStart(49, "0");
    const { film } = await ask<{ film: Film }>("follow", { board, next, rise, moves });
    const shown = new Board();
    const reset = () => shown.show(film.start, { held: film.moves[0].column });
    const play = button("Show me", () => {
      reset();
      shown.play(film.moves[0]);
    });
    reset();
    return section(heading, text, shown.element, h("div", "actions", play));
  });
  const answer = h(
    "p",
    "answer",
    "Drop numbered discs into seven columns, and last as long as you can.",
  );
  const headline = h("div", "headline", answer, link("Play", "./", "button primary"));
  fill(main, headline, h("div", "rules", ...(await Promise.all(cards))));
}
