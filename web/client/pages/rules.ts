// The rules for a newcomer, with examples that the server plays.

import { ask } from "../api";
import { Board } from "../board/board";
import { positionAt, type Replay, stepTo } from "../board/replay";
import { actions, button, fill, h, link, section } from "../dom";

// `rows` are from the top, and `moves` are the digits of one move.
const EXAMPLES = [
  {
    heading: "Pop",
    text: "A disc pops when its number is the length of the unbroken run that it lies in, across or down. This 3 makes a row of three.",
    game: { rows: "0650000 8888888", next: 3, rise: 5, moves: "35" },
  },
  {
    heading: "Reveal",
    text: "A pop cracks each grey cover beside it, and a second shows its hidden number. Discs fall, and may pop in turn. Each such wave pays more than the last.",
    game: { rows: "0007000 0006000 0059000 8888888", next: 3, rise: 3, moves: "442" },
  },
  {
    heading: "Rise",
    text: "Every five moves a row of covers comes up, for 17,000 points. The game ends when there is no room for it, or for a disc. An empty board pays 70,000.",
    game: { rows: "0700000 0650000 8888888", next: 7, rise: 1, moves: "54" },
  },
];

export async function rulesPage(main: HTMLElement): Promise<void> {
  const cards = EXAMPLES.map(async ({ heading, text, game: { rows, ...rest } }) => {
    const board = rows.replace(/ /g, "").padStart(49, "0");
    const { film: replay } = await ask<{ film: Replay }>("follow", { board, ...rest });
    const shown = new Board();
    const play = button("Show me", () => shown.show(positionAt(replay, 1), {}, stepTo(replay, 1)));
    shown.show(replay.start, { held: replay.moves[0].column });
    return section(heading, text, shown.element, actions(play));
  });
  const answer = h(
    "p",
    "answer",
    "Drop numbered discs into seven columns, and last as long as you can.",
  );
  const headline = h("div", "headline", answer, link("Play", "./", "button primary"));
  fill(main, headline, h("div", "rules", ...(await Promise.all(cards))));
}
