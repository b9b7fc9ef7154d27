// The one board. It is handed positions and frames, reports clicks, and knows no rule.

import { button, commas, fill, h, set } from "../dom";
import { Motion } from "./motion";
import { COLUMNS, type Frame, type Move, type Position, stackOf } from "./replay";
import "./board.css";

const NAMES: Record<string, string> = { 8: "cover", 9: "cracked cover" };
const LANE = -1; // the row over the board

export interface Marks {
  held?: number; // the column that the next disc is over
  cell?: number; // whose number is asked for
}

/** The column that a policy or the judge prefers, and the one that the game goes on with. */
export interface ColumnMarks {
  best?: number;
  played?: number;
}

/** The move that led to a position. */
export interface Step {
  from: Position;
  move: Move;
}

/** The event is a click, or with a `detail` of 0 a key on the column's button. */
export type OnColumn = (column: number, event: MouseEvent, row: number) => void;

function place<E extends HTMLElement>(element: E, x: number, y: number, width = 1, height = 1): E {
  for (const [name, value] of Object.entries({ x, y, width, height }))
    element.style.setProperty(`--${name}`, String(value));
  return element;
}

function paint(disc: HTMLElement, content: string): HTMLElement {
  disc.dataset.content = content;
  fill(disc, h("i", "", !NAMES[content] && content));
  return disc;
}

/** Alone, as in a palette. */
export function discOf(content: string): HTMLElement {
  return paint(h("span", "disc"), content);
}

export class Board {
  readonly element = h("div", "board");
  private readonly well = set(h("div", "well"), { role: "img" });
  private readonly counter = h("div", "counter");
  private readonly buttons: HTMLElement[];
  private stacks: HTMLElement[][] = [];
  private next: HTMLElement | undefined;
  private motion: Motion | undefined;
  private aimed = 3;

  constructor(onColumn?: OnColumn) {
    this.buttons = COLUMNS.map((column) => {
      if (!onColumn) return h("div", "", String(column));
      const element = button(String(column), () => undefined);
      element.addEventListener("pointermove", () => this.aim(column));
      element.addEventListener("focus", () => this.aim(column));
      element.addEventListener("click", (event) => {
        const { top, height } = this.well.getBoundingClientRect();
        onColumn(column, event, Math.floor((7 * (event.clientY - top)) / height));
      });
      return set(element, { "aria-label": `Column ${column}` });
    });
    const field = h("div", "field", this.well, h("div", "columns", ...this.buttons));
    this.element.append(field, this.counter);
    this.element.classList.toggle("playable", Boolean(onColumn));
  }

  get column(): number {
    return this.aimed;
  }

  get isMoving(): boolean {
    return this.motion !== undefined;
  }

  /** The focus follows, if a column has it, so that Enter drops the disc where it is held. */
  aim(column: number): void {
    this.aimed = Math.max(0, Math.min(6, column));
    if (this.next) place(this.next, this.aimed, LANE);
    for (const each of COLUMNS) this.buttons[each].classList.toggle("aimed", each === this.aimed);
    if (this.element.contains(document.activeElement))
      this.buttons[this.aimed].focus({ preventScroll: true });
  }

  mark({ best, played }: ColumnMarks): void {
    for (const each of COLUMNS) {
      this.buttons[each].classList.toggle("best", each === best);
      this.buttons[each].classList.toggle("played", each === played);
    }
  }

  /**
   * The counter and the description are those of `position` at once. With a `step`, the discs get
   * there by playing it. The promise is kept when they are there, or when another position is shown.
   */
  async show(position: Position, marks: Marks = {}, step?: Step): Promise<void> {
    this.motion?.cancel();
    this.motion = undefined;
    this.describe(position);
    if (step) {
      const motion = new Motion();
      this.motion = motion;
      this.lay(step.from);
      await this.play(step.move, motion);
      if (motion.isCancelled) return;
      this.motion = undefined;
    }
    this.lay(position, marks);
  }

  private describe({ board, next, rise }: Position): void {
    const pips = [0, 1, 2, 3, 4].map((pip) => h("i", pip < rise ? "left" : ""));
    fill(this.counter, ...pips, rise ? `rise in ${rise}` : "no room to rise");
    this.counter.classList.toggle("soon", rise <= 1);
    const words = COLUMNS.map((x) => {
      const stack = stackOf(board, x).map((it) => NAMES[it] ?? it);
      return `${x}: ${stack.join(", ")}`;
    });
    set(this.well, {
      "aria-label": `Next ${next || "none"}. From the floor up, ${words.join("; ")}`,
    });
    this.element.dataset.board = board;
  }

  private lay({ board, next }: Position, { held, cell }: Marks = {}): void {
    this.stacks = COLUMNS.map((x) =>
      stackOf(board, x).map((it, level) => place(discOf(it), x, 6 - level)),
    );
    this.next = next ? discOf(String(next)) : undefined;
    this.next?.classList.add("next");
    fill(
      this.well,
      ...this.stacks.flat(),
      this.next,
      cell !== undefined && place(h("span", "asked", "?"), cell % 7, Math.floor(cell / 7)),
    );
    this.element.classList.toggle("moving", this.isMoving);
    this.aim(held ?? this.aimed);
  }

  private async play(move: Move, motion: Motion): Promise<void> {
    if (this.next) this.stacks[move.column].push(place(this.next, move.column, LANE));
    this.next?.classList.remove("next");
    this.next = undefined;
    let wave = 0;
    for (const frame of move.frames) {
      if (frame.pops) await this.pop(frame, ++wave, motion);
      else if (frame.points) this.rise(frame, motion);
      if (motion.isCancelled) return;
      await this.settle(frame.board, motion);
      if (motion.isCancelled) return;
    }
  }

  private async pop({ pops = [], points = 0 }: Frame, wave: number, motion: Motion): Promise<void> {
    const discs = new Set(pops.map(([cell]) => this.stacks[cell % 7][6 - Math.floor(cell / 7)]));
    const marks = pops.map(([cell, first, last]) => {
      const [top, bottom] = [first, last].map((end) => Math.floor(end / 7));
      const run = place(
        h("span", "run"),
        first % 7,
        top,
        ((last - first) % 7) + 1,
        bottom - top + 1,
      );
      run.dataset.content = this.stacks[cell % 7][6 - Math.floor(cell / 7)].dataset.content;
      return run;
    });
    marks.push(h("span", "gain", wave > 1 && `wave ${wave} `, h("b", "", `+${commas(points)}`)));
    this.well.append(...marks);
    for (const disc of discs) disc.classList.add("popping");
    await motion.pause(wave === 1 ? 380 : 320);
    const burst = [{ scale: 1 }, { scale: 1.25, offset: 0.3 }, { scale: 0.1, opacity: 0 }];
    await Promise.all([...discs].map((disc) => motion.animate(disc.children[0], burst, 170)));
    if (motion.isCancelled) return;
    for (const gone of [...discs, ...marks]) gone.remove();
    this.stacks = this.stacks.map((stack) => stack.filter((disc) => !discs.has(disc)));
  }

  private rise({ board, points = 0 }: Frame, motion: Motion): void {
    for (const column of COLUMNS) {
      this.stacks[column].unshift(place(discOf(board[42 + column]), column, 7));
      this.well.append(this.stacks[column][0]);
    }
    const gain = h("span", "gain", "rise ", h("b", "", `+${commas(points)}`));
    this.well.append(gain);
    motion.pause(340).then(() => gain.remove());
  }

  /** Each column's discs keep their order, so they move to the new board's cells in turn. */
  private async settle(board: string, motion: Motion): Promise<void> {
    const moving = this.stacks.flatMap((discs, x) => {
      const contents = stackOf(board, x);
      return discs.map((disc, level) => {
        const from = Number(disc.style.getPropertyValue("--y"));
        const to = 6 - level;
        place(disc, x, to);
        if (disc.dataset.content !== contents[level])
          motion.animate(
            paint(disc, contents[level]).children[0],
            [{ scale: 0.4 }, { scale: 1 }],
            200,
          );
        if (from === to) return undefined;
        const path = [from, to].map((y) => ({ translate: `${x * 100}% ${y * 100}%` }));
        return to < from
          ? motion.animate(disc, path, 340, "ease-in-out")
          : motion.animate(disc, path, 95 * Math.sqrt(to - from) + 30, "cubic-bezier(.4,0,1,1)");
      });
    });
    await Promise.all(moving);
  }
}
