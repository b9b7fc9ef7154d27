// A game and its variations. A *line* is a whole game from the start, as the digits of its columns,
// reveals and discs. The first is the game's own, and each variation shares its first moves.

import { address, parameter, type Query } from "../address";
import { ask } from "../api";
import type { Position, Replay } from "../board/replay";
import { button, fill, h, set } from "../dom";

export const MOST_VARIATIONS = 30;

export type Start = Record<keyof Position, string | number>;

export interface Line {
  digits: string;
  film: Replay;
  ends: number[]; // of each whole move's digits
  asks: "column" | "reveal" | "disc" | "nothing"; // what the next digit would be
  board: string;
  cover: number | null;
}

/** With `deals`, the server draws any numbers that the last move still needs. */
export function follow(start: Start, digits: string, deals = false): Promise<Line> {
  return ask<Line>("follow", { ...start, moves: digits, ...(deals && { deal: 1 }) });
}

export const isUnfinished = ({ asks }: Line): boolean => asks === "reveal" || asks === "disc";

/** The digits of its first moves. */
export const digitsTo = (line: Line, moves: number): string =>
  line.digits.slice(0, line.ends[moves - 1] ?? 0);

export function sharedMoves(line: Line, other: Line): number {
  const differs = line.ends.findIndex((end) => !other.digits.startsWith(line.digits.slice(0, end)));
  return differs < 0 ? line.ends.length : differs;
}

/** Of the lines before it, the one that a variation follows for longest, and for how many moves. */
export function branchOf(lines: Line[], index: number): { parent: Line; moves: number } {
  const shared = lines.slice(0, index).map((other) => sharedMoves(lines[index], other));
  const moves = Math.max(...shared);
  return { parent: lines[shared.indexOf(moves)], moves };
}

/** In an address, a variation is how many digits it shares with the game, a dot, and the rest. */
export function linesAddress([game, ...variations]: Line[], more: Query): string {
  const packed = variations.map((line) => {
    const shared = digitsTo(line, sharedMoves(line, game)).length;
    return `${shared}.${line.digits.slice(shared)}`;
  });
  return address("analyse", {
    ...game.film.start,
    ...(game.digits && { moves: game.digits }),
    ...(packed.length > 0 && { variations: packed.join("_") }),
    ...more,
  });
}

export function linesInAddress(start: Start): Promise<Line[]> {
  const game = parameter("moves") ?? "";
  const variations = (parameter("variations")?.split("_") ?? []).map((packed) => {
    const [shared, rest = ""] = packed.split(".");
    return game.slice(0, Number(shared)) + rest;
  });
  const all = [game, ...variations.slice(0, MOST_VARIATIONS)];
  return Promise.all(all.map((digits) => follow(start, digits)));
}

/** Each move is its number and its column. The one that led to the shown position is marked. */
export function drawMoveList(
  element: HTMLElement,
  lines: Line[],
  shown: { line: Line; at: number },
  open: (line: Line, at: number) => void,
): void {
  const rows = lines.map((line, index) => {
    const first = index === 0 ? 0 : branchOf(lines, index).moves;
    const moves = line.film.moves.slice(first).map(({ column }, i) => {
      const at = first + i + 1;
      const move = button(String(column), () => open(line, at));
      move.prepend(h("small", "", `${at}.`));
      const isShown = at === shown.at && digitsTo(line, at) === digitsTo(shown.line, at);
      if (isShown) set(move, { "aria-current": "step" });
      return set(move, { "aria-label": `Move ${at}, column ${column}` });
    });
    const rest = isUnfinished(line) && button("…", () => open(line, line.ends.length));
    return h("p", index === 0 ? "" : "variation", ...moves, rest);
  });
  fill(element, ...rows);
  const marked = element.querySelector<HTMLElement>("[aria-current]");
  if (marked) element.scrollTop = marked.offsetTop - element.clientHeight / 2;
}
