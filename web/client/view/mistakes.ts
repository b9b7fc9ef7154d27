// Mistakes by size, each with what both columns lead to.

import { Board } from "../board/board";
import {
  type Mistake,
  type Move,
  type Position,
  positionAfter,
  positionAt,
  type Replay,
} from "../board/replay";
import { actions, button, type Child, commas, h, link, section } from "../dom";

interface Entry {
  replay: Replay;
  mistake: Mistake;
  label: string; // like "Move 42"
  href: string; // of that move in its game
  more?: Child[];
}

/** The mistakes of a reviewed replay. `address` goes before the move in each link. */
export function entriesOf(replay: Replay, label: string, address: string): Entry[] {
  return (replay.review?.mistakes ?? []).map((mistake) => ({
    replay,
    mistake,
    label: `${label} ${mistake.move + 1}`,
    href: `#${address}m${mistake.move + 1}`,
  }));
}

function outcome(position: Position, move: Move, caption: Child) {
  const board = new Board();
  const reset = () => board.show(position, { held: move.column });
  reset();
  const play = () => board.show(positionAfter(move), {}, { from: position, move });
  return { reset, play, element: h("figure", "", caption, board.element) };
}

function card({ replay, mistake, label, href, more = [] }: Entry): HTMLElement {
  const position = positionAt(replay, mistake.move);
  const played = replay.moves[mistake.move];
  const both = [
    outcome(position, played, h("figcaption", "bad", `Played ${played.column}`)),
    outcome(position, mistake.better, h("figcaption", "good", `Better ${mistake.better.column}`)),
  ];
  let isShown = false;
  const toggle = button("Show what follows", () => {
    isShown = !isShown;
    toggle.textContent = isShown ? "Take them back" : "Show what follows";
    for (const each of both) isShown ? each.play() : each.reset();
  });
  return h(
    "article",
    "mistake",
    h("h3", "", link(label, href), h("span", "bad", `${commas(mistake.loss)} lost`)),
    h("div", "both", ...both.map((each) => each.element)),
    actions(toggle, ...more),
  );
}

export function mistakeSection(entries: Entry[]): HTMLElement {
  entries.sort((a, b) => b.mistake.loss - a.mistake.loss);
  const remark =
    "By the judge, the greatest first, each confirmed on fresh samples. After the better column, hidden numbers and the next disc are drawn at random.";
  return entries.length === 0
    ? section("The worst moves", "No mistake was confirmed.")
    : section("The worst moves", remark, h("div", "mistakes", ...entries.map(card)));
}
