// The analysis board. Its address holds everything: a position, and the digits of a game from it.

import {
  address,
  ask,
  downloadLink,
  guarded,
  type Player,
  parameter,
  type Shown,
  say,
  taskButton,
} from "../api";
import { Board } from "../board/board";
import { type Film, type Position, positionAt, scoreAt, stackOf } from "../board/film";
import { actions, button, choice, commas, div, fill, h, link, onKeys, set } from "../dom";
import { Stepper } from "../view/stepper";
import { addressedMove } from "../view/viewer";
import { editor, OPENING_POSITION, palette } from "./editor";
import { Opinions } from "./opinions";

interface Followed {
  film: Film;
  ends: number[]; // of each move's digits
  asks: "column" | "reveal" | "disc" | "nothing";
  board: string;
  cover: number | null;
}

const QUESTIONS: Record<string, string> = {
  reveal: "Which number was under that cover?",
  disc: "Which disc came next?",
};

class Analysis {
  readonly element: HTMLElement;
  private game!: Followed;
  private digits = "";
  private isBusy = false;
  private readonly board = new Board({ onColumn: (column) => this.enter(String(column)) });
  private readonly stepper = new Stepper((at, animate) => this.show(at, animate));
  private readonly question = h("div", "question");
  private readonly score = h("b", "score");
  private readonly links = actions();
  private readonly file = set(h("input"), {
    type: "file",
    accept: ".json",
    hidden: "",
    "aria-label": "A game's file",
  });
  private readonly opinions: Opinions;
  private readonly chance: HTMLSelectElement;

  constructor(
    player: Player,
    private readonly setUp: (from: Position) => void,
  ) {
    this.opinions = new Opinions(player.policies);
    const [label, chance] = choice("Discs", [
      ["", "drawn at random"],
      ["typed", "I enter them"],
    ]);
    this.chance = chance;
    chance.addEventListener("change", () => chance.blur());
    const stage = h(
      "div",
      "stage lower",
      h("div", "hud", this.score, label),
      this.board.element,
      this.question,
      this.stepper.element,
    );
    const hint = h(
      "small",
      "",
      "To follow a game on another device, set up its first disc and choose “I enter them”.",
    );
    this.element = h(
      "div",
      "table",
      stage,
      div(this.opinions.element, h("section", "", this.links, hint)),
    );
    this.file.addEventListener("change", this.openFile);
    this.stepper.takeKeys(() => this.element.isConnected);
    onKeys((key) => {
      const isDigit = this.element.isConnected && /^\d$/.test(key);
      if (isDigit) this.enter(key, this.isAsking);
      return isDigit;
    });
  }

  private get isAsking(): boolean {
    return this.game.asks in QUESTIONS && this.stepper.at === this.game.ends.length;
  }

  /** Shows the game after so many moves, or as far as it goes. */
  async load(
    start: Record<keyof Position, string | number>,
    digits: string,
    at = Number.POSITIVE_INFINITY,
  ): Promise<void> {
    this.take(await ask<Followed>("follow", { ...start, moves: digits }), digits);
    if (this.game.asks in QUESTIONS) this.chance.value = "typed";
    this.stepper.go(at, false);
  }

  private take(game: Followed, digits: string): void {
    this.game = game;
    this.digits = digits;
    this.stepper.reset(game.ends.length, this.stepper.at);
    const query = { ...game.film.start, moves: digits };
    fill(
      this.links,
      button("Set up", () => this.setUp(positionAt(game.film, this.stepper.at))),
      taskButton("Copy address", async () => {
        await navigator.clipboard.writeText(location.href);
        say("The address is copied.");
      }),
      button("Open file", () => this.file.click()),
      this.file,
      downloadLink("file", query),
      game.ends.length > 0 && link("Review", address("game", query), "button"),
    );
  }

  private readonly openFile = guarded(async () => {
    const body = this.file.files?.[0];
    const { film, digits } = await ask<Shown>("file", {}, { method: "POST", body }).finally(() => {
      this.file.value = "";
    });
    history.pushState(null, "");
    await this.load(film.start, digits, 0);
  });

  /** A column begins a new line from the move that is shown; the browser's Back returns to the old. */
  private readonly enter = guarded(async (digit: string, isAnswer = false) => {
    const { at } = this.stepper;
    const { board, next } = positionAt(this.game.film, at);
    if (this.isBusy || isAnswer !== this.isAsking || !next) return;
    if (!isAnswer && stackOf(board, Number(digit)).length === 7) return say("That column is full.");
    if (!isAnswer && this.game.film.moves[at]?.column === Number(digit))
      return this.stepper.go(at + 1);
    this.isBusy = true;
    try {
      let digits =
        (isAnswer ? this.digits : this.digits.slice(0, this.game.ends[at - 1] ?? 0)) + digit;
      const follow = () => ask<Followed>("follow", { ...this.game.film.start, moves: digits });
      let game = await follow();
      while (game.asks in QUESTIONS && !this.chance.value) {
        digits += 1 + Math.floor(7 * Math.random());
        game = await follow();
      }
      history.pushState(null, "");
      this.take(game, digits);
      this.stepper.go(game.ends.length, !isAnswer && game.ends.length > at);
    } finally {
      this.isBusy = false;
    }
  });

  private async show(at: number, animate: boolean): Promise<void> {
    const { film, asks, board, cover } = this.game;
    const query = this.digits ? { ...film.start, moves: this.digits } : { ...film.start };
    history.replaceState(
      null,
      "",
      address("analyse", query) + (at < film.moves.length ? `#m${at + 1}` : ""),
    );
    const position = positionAt(film, at);
    this.score.textContent = commas(scoreAt(film, at));
    this.opinions.show(position.next && !this.isAsking ? position : undefined);
    fill(this.question);
    if (this.isAsking) {
      fill(
        this.question,
        h("b", "", QUESTIONS[asks]),
        palette("1234567", (digit) => this.enter(digit, true)),
        taskButton("Take back", () => this.load(film.start, this.digits.slice(0, -1))),
      );
      return this.board.show({ ...position, board, next: 0 }, { cell: cover ?? undefined });
    }
    if (animate) {
      this.board.show(positionAt(film, at - 1));
      if (!(await this.board.play(film.moves[at - 1]))) return;
    }
    this.board.show(position, { held: film.moves[at]?.column });
  }
}

export async function analysePage(main: HTMLElement, player: Player): Promise<void> {
  const analysis: Analysis = new Analysis(player, (from) => {
    const close = () => fill(main, analysis.element);
    const done = guarded(async (position: Position) => {
      await ask("follow", { ...position });
      history.pushState(null, "");
      await analysis.load(position, "");
      close();
    });
    fill(main, editor(from, done, close));
  });
  const load = async () => {
    const part = (key: keyof Position) =>
      parameter(key) ?? (parameter("board") ? "" : OPENING_POSITION[key]);
    const start = { board: part("board"), next: part("next"), rise: part("rise") };
    await analysis.load(start, parameter("moves") ?? "", addressedMove()?.at);
    fill(main, analysis.element);
  };
  addEventListener("popstate", guarded(load));
  await load();
}
