// Setting up a position. The server says whether it is possible.

import { Board, discOf } from "../board/board";
import { COLUMNS, type Position, stackOf } from "../board/replay";
import { actions, button, choice, h, section, set } from "../dom";

const OPENING = "8888888".padStart(49, "0");
const LABELS: Record<string, string> = { 0: "Erase", 8: "Cover", 9: "Cracked cover" };

/** A button for each of the contents. */
export function palette(
  contents: string,
  pick: (content: string, event: MouseEvent) => void,
): HTMLElement {
  const buttons = [...contents].map((content) => {
    const element = button(content === "0" ? "✕" : "", (event) => pick(content, event));
    if (content !== "0") element.append(discOf(content));
    const name = LABELS[content] ?? `Disc ${content}`;
    return set(element, { "aria-label": name, title: name, value: content });
  });
  return h("div", "palette", ...buttons);
}

/** Above a column's top, it goes on the top. */
function withCell(board: string, column: number, level: number, content: string): string {
  const stack = stackOf(board, column);
  if (content === "0") stack.splice(Math.min(level, stack.length - 1), 1);
  else stack[Math.min(level, stack.length, 6)] = content;
  const cells = [...board];
  for (const each of COLUMNS) cells[(6 - each) * 7 + column] = stack[each] ?? "0";
  return cells.join("");
}

export function editor(
  from: Position,
  done: (position: Position) => void,
  cancel: () => void,
): HTMLElement {
  let cells = from.board;
  let brush = "1";
  const [nextLabel, next] = choice("Next disc", [..."1234567"]);
  const [riseLabel, rise] = choice("Rise in", [..."12345"]);
  next.value = String(from.next || 1);
  rise.value = String(from.rise || 5);
  const text = set(h("input"), { type: "text", spellcheck: "false" });
  const position = (board: string) => ({
    board,
    next: Number(next.value),
    rise: Number(rise.value),
  });
  const draw = (changed = cells) => {
    cells = changed;
    text.value = cells;
    board.show(position(cells));
    for (const each of brushes.querySelectorAll("button"))
      set(each, { "aria-pressed": String(each.value === brush) });
  };
  const board = new Board((column, _, row) =>
    draw(withCell(cells, column, Math.max(6 - row, 0), brush)),
  );
  const brushes = palette("1234567890", (content) => {
    brush = content;
    draw();
  });
  for (const select of [next, rise])
    select.addEventListener("change", () => board.show(position(cells)));
  text.addEventListener("input", () => /^\d{49}$/.test(text.value) && draw(text.value));
  draw();
  return h(
    "div",
    "table",
    h("div", "stage", board.element),
    section(
      "Set up a position",
      "Pick a disc, then click where it goes.",
      brushes,
      actions(nextLabel, riseLabel),
      actions(h("label", "wide", "Or paste it", text)),
      actions(
        button("Analyse it", () => done(position(text.value)), "primary"),
        button("Opening board", () => draw(OPENING)),
        button("Cancel", cancel),
      ),
    ),
  );
}

export const OPENING_POSITION: Position = { board: OPENING, next: 3, rise: 5 };
