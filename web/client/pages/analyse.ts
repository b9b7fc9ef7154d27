// The analysis board. Its address holds its whole state: a position, a game from it with its
// variations, the move that is shown, and who supplies the discs.

import { address, addressedMove, keepAddress, parameter, pushAddress } from "../address";
import { ask, downloadLink, type Player, type Shown, say, taskButton } from "../api";
import { Board } from "../board/board";
import { type Position, positionAt, scoreAt, stackOf, stepTo } from "../board/replay";
import { actions, button, choice, commas, div, fill, h, link, section, set } from "../dom";
import { digitKeys, isSecondTap, noteNewScreen, onKeys } from "../input";
import { Queue } from "../queue";
import { Stepper } from "../view/stepper";
import { editor, OPENING_POSITION, palette } from "./editor";
import {
  branchOf,
  digitsTo,
  drawMoveList,
  follow,
  isUnfinished,
  type Line,
  linesAddress,
  linesInAddress,
  MOST_VARIATIONS,
  sharedMoves,
} from "./lines";
import { Opinions } from "./opinions";

const QUESTIONS: Record<string, string> = {
  reveal: "Which number was under that cover?",
  disc: "Which disc came next?",
};
const MOVES_NOTE =
  "Another column begins a variation, and Escape returns to the game. On the board, a green arrow is the best column, and a dark tag is the one that was played.";
const FOLLOW_NOTE =
  "To follow a game on another device, set up its first disc and choose “I enter them”.";

class Analysis {
  // The state. The stepper has the number of moves that are shown.
  private lines: Line[] = [];
  private line!: Line;
  private isTyped = false;

  private readonly element: HTMLElement;
  private readonly queue = new Queue(() => `${this.line.digits} ${this.stepper.at}`);
  private readonly stepper = new Stepper(
    (at, animate) => this.draw(at, animate),
    (label, act) => this.queue.typed(label, act),
  );
  private readonly board = new Board((column, event) => {
    if (!isSecondTap(event))
      this.queue.tapped(String(column), () => this.isAsking || this.drop(column));
  });
  private readonly question = h("div", "question");
  private readonly score = h("b", "score");
  private readonly moveList = h("div", "lines");
  private readonly moveActions = actions();
  private readonly links = actions();
  private readonly file = set(h("input"), {
    type: "file",
    accept: ".json",
    hidden: "",
    "aria-label": "A game's file",
  });
  private readonly opinions: Opinions;
  private readonly chance: HTMLSelectElement;
  private best: number | undefined;

  constructor(
    private readonly main: HTMLElement,
    player: Player,
  ) {
    this.opinions = new Opinions(player.policies, (best) => {
      this.best = best;
      this.markColumns();
    });
    const [label, chance] = choice("Discs", [
      ["", "drawn at random"],
      ["typed", "I enter them"],
    ]);
    this.chance = chance;
    const hud = h("div", "hud", this.score, label);
    this.element = h(
      "div",
      "table",
      h("div", "stage lower", hud, this.board.element, this.question, this.stepper.element),
      div(
        this.opinions.element,
        section("Moves", "", this.moveList, this.moveActions, h("small", "", MOVES_NOTE)),
        h("section", "", this.links, h("small", "", FOLLOW_NOTE), this.file),
      ),
    );
    this.takeInput();
  }

  private takeInput(): void {
    const { queue, chance } = this;
    const isActive = () => this.element.isConnected;
    const enter = (digit: number) => (this.isAsking ? this.answer(digit) : this.drop(digit));
    const keys = {
      ...digitKeys("0123456789", (digit) => queue.typed(String(digit), () => enter(digit))),
      Backspace: () => queue.typed("⌫", () => this.takeBack()),
      Escape: () => queue.typed("back", () => this.returnToGame()),
    };
    onKeys(keys, isActive);
    this.stepper.takeKeys(isActive);
    chance.addEventListener("change", () => {
      const isTyped = Boolean(chance.value);
      chance.blur();
      queue.typed("discs", () => this.chooseDiscs(isTyped));
    });
    this.file.addEventListener("change", () => queue.typed("file", () => this.openFile()));
    addEventListener("popstate", () => {
      this.stepper.pause();
      queue.typed("back", () => this.load());
    });
  }

  private get isAtEnd(): boolean {
    return this.stepper.at === this.line.ends.length;
  }

  private get isAsking(): boolean {
    return isUnfinished(this.line) && this.isAtEnd;
  }

  private get start(): Position {
    return this.line.film.start;
  }

  /** Takes the state that the address holds. */
  async load(): Promise<void> {
    const part = (key: keyof Position) =>
      parameter(key) ?? (parameter("board") ? "" : OPENING_POSITION[key]);
    const [index, discs, move] = [Number(parameter("line")), parameter("discs"), addressedMove()];
    this.lines = await linesInAddress({
      board: part("board"),
      next: part("next"),
      rise: part("rise"),
    });
    const line = this.lines[index] ?? this.lines[0];
    this.isTyped = discs === "typed" || isUnfinished(line);
    fill(this.main, this.element);
    noteNewScreen();
    this.open(line, move?.at);
  }

  /** Shows the line after so many moves, or as far as it goes. */
  private open(line: Line, at = line.ends.length, animate = false): void {
    this.line = line;
    this.stepper.reset(line.ends.length, at);
    this.stepper.go(at, animate);
  }

  /** Puts the line in place of the present one. A variation that has nothing of its own goes. */
  private replace(line: Line, animate = false): void {
    const index = this.lines.indexOf(this.line);
    const covering = this.lines.find(
      (other) =>
        other !== this.line &&
        index > 0 &&
        other.digits.startsWith(line.digits) &&
        !isUnfinished(line),
    );
    this.lines.splice(index, 1, ...(covering ? [] : [line]));
    this.open(covering ?? line, line.ends.length, animate);
  }

  /** A column that a line goes on with is a step along that line. Any other begins a variation. */
  private async drop(column: number): Promise<void> {
    const { line, start } = this;
    const { at } = this.stepper;
    const { board, next } = positionAt(line.film, at);
    if (!next) throw new Error("the game is over");
    if (column > 6) throw new Error("a column is 0 to 6");
    if (stackOf(board, column).length === 7) throw new Error("that column is full");
    const digits = digitsTo(line, at) + column;
    const known = [line, ...this.lines].find((each) => each.digits.startsWith(digits));
    if (known) return this.open(known, at + 1, known.ends.length > at);
    const { isAtEnd } = this;
    if (!isAtEnd && this.lines.length > MOST_VARIATIONS)
      throw new Error(`there may be ${MOST_VARIATIONS} variations, so delete one first`);
    this.stepper.pause();
    const longer = await follow(start, digits, !this.isTyped);
    const animate = longer.ends.length > at;
    if (isAtEnd) return this.replace(longer, animate);
    this.lines.push(longer);
    this.open(longer, longer.ends.length, animate);
  }

  private async answer(digit: number): Promise<void> {
    if (digit < 1 || digit > 7) throw new Error("a disc is 1 to 7");
    this.replace(await follow(this.start, this.line.digits + digit, !this.isTyped));
  }

  /** The last digit that was typed, or the last move if its numbers were drawn. */
  private async takeBack(): Promise<void> {
    const { line } = this;
    if (!this.isAtEnd || !line.digits) return;
    const isByDigit = this.isTyped || isUnfinished(line);
    const digits = isByDigit ? line.digits.slice(0, -1) : digitsTo(line, line.ends.length - 1);
    this.replace(await follow(this.start, digits));
  }

  private async chooseDiscs(isTyped: boolean): Promise<void> {
    this.isTyped = isTyped;
    if (isTyped || !this.isAsking) this.stepper.go(this.stepper.at, false);
    else this.replace(await follow(this.start, this.line.digits, true));
  }

  /** To the move at which the present line left the game. */
  private returnToGame(): void {
    const [game] = this.lines;
    if (this.line !== game) this.open(game, sharedMoves(this.line, game));
  }

  private deleteVariation(): void {
    const index = this.lines.indexOf(this.line);
    if (index === 0) return;
    const { parent, moves } = branchOf(this.lines, index);
    this.lines.splice(index, 1);
    this.open(parent, moves);
  }

  /** The browser's Back returns to the game that this replaces. */
  private begin(game: Line): void {
    pushAddress();
    this.lines = [game];
    fill(this.main, this.element);
    noteNewScreen();
    this.open(game, 0);
  }

  private async openFile(): Promise<void> {
    const body = this.file.files?.[0];
    const { film: replay, digits } = await ask<Shown>("file", {}, { method: "POST", body }).finally(
      () => {
        this.file.value = "";
      },
    );
    this.begin(await follow(replay.start, digits));
  }

  private setUp(): void {
    this.stepper.pause();
    const done = (position: Position) =>
      this.queue.tapped("position", async () => this.begin(await follow(position, "")));
    const cancel = () => fill(this.main, this.element);
    fill(this.main, editor(positionAt(this.line.film, this.stepper.at), done, cancel));
  }

  private get address(): string {
    const index = this.lines.indexOf(this.line);
    const more = { ...(index > 0 && { line: index }), ...(this.isTyped && { discs: "typed" }) };
    return linesAddress(this.lines, more) + (this.isAtEnd ? "" : `#m${this.stepper.at + 1}`);
  }

  private markColumns(): void {
    this.board.mark({ best: this.best, played: this.line.film.moves[this.stepper.at]?.column });
  }

  private draw(at: number, animate: boolean): Promise<void> {
    const { film: replay, board, cover } = this.line;
    const position = positionAt(replay, at);
    keepAddress(this.address);
    this.chance.value = this.isTyped ? "typed" : "";
    this.score.textContent = commas(scoreAt(replay, at));
    this.opinions.show(position.next && !this.isAsking ? position : undefined);
    this.markColumns();
    this.drawQuestion(position);
    this.drawMoves(at);
    this.drawLinks();
    if (this.isAsking)
      return this.board.show({ ...position, board, next: 0 }, { cell: cover ?? undefined });
    const step = animate && !this.board.isMoving ? stepTo(replay, at) : undefined;
    return this.board.show(position, { held: replay.moves[at]?.column }, step);
  }

  private tapButton(label: string, act: () => unknown): HTMLButtonElement {
    return button(label, (event) => isSecondTap(event) || this.queue.tapped(label, act));
  }

  private drawQuestion({ next }: Position): void {
    const answer = (digit: string, event: Event) =>
      isSecondTap(event) || this.queue.tapped(digit, () => this.answer(Number(digit)));
    if (this.isAsking) {
      const takeBack = set(
        this.tapButton("⌫", () => this.takeBack()),
        { "aria-label": "Take back the last digit" },
      );
      fill(
        this.question,
        h("b", "", QUESTIONS[this.line.asks]),
        palette("1234567", answer),
        takeBack,
      );
    } else fill(this.question, !next && h("b", "", "Game over."));
  }

  private drawMoves(at: number): void {
    const { line, lines, queue } = this;
    drawMoveList(this.moveList, lines, { line, at }, (chosen, moves) =>
      queue.tapped("move", () => this.open(chosen, moves)),
    );
    const takeBack = this.tapButton("Take back", () => this.takeBack());
    takeBack.disabled = !this.isAtEnd || !line.digits;
    const isVariation = line !== lines[0];
    fill(
      this.moveActions,
      takeBack,
      isVariation && this.tapButton("Back to the game", () => this.returnToGame()),
      isVariation && this.tapButton("Delete variation", () => this.deleteVariation()),
    );
  }

  private drawLinks(): void {
    const query = { ...this.start, moves: this.line.digits };
    fill(
      this.links,
      button("Set up", () => this.setUp()),
      taskButton("Copy address", async () => {
        await navigator.clipboard.writeText(new URL(this.address, location.href).href);
        say("The address is copied.");
      }),
      button("Open file", () => this.file.click()),
      downloadLink("file", query),
      this.line.ends.length > 0 && link("Review", address("game", query), "button"),
    );
  }
}

export function analysePage(main: HTMLElement, player: Player): Promise<void> {
  return new Analysis(main, player).load();
}
