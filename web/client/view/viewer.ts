// One game, or two side by side: the board, what was thought of each move, and the review's graphs.

import { Board } from "../board/board";
import { type Film, positionAt, type Review, scoreAt } from "../board/film";
import { type Child, commas, fill, h, runningSums, section, signed, sum, tiles } from "../dom";
import { Graph, type Point } from "./graph";
import { Stepper } from "./stepper";
import { VALUES_NOTE, valueTable } from "./values";
import "./view.css";

const byMove = (numbers: number[]): Point[] => numbers.map((y, i) => [i + 1, y]);

function facts(film: Film, at: number): Child[] {
  const move = film.moves[at];
  if (!move) return [h("p", "", positionAt(film, at).next ? "The game stops here." : "Game over.")];
  const { opinion, luck, review } = film;
  const mistake = review?.mistakes.find((each) => each.move === at);
  const verdict = mistake
    ? h(
        "b",
        "bad",
        `a mistake: column ${mistake.better.column} is better by ${commas(mistake.loss)}`,
      )
    : review?.losses[at]
      ? `it loses about ${commas(review.losses[at])}`
      : "no column proved better";
  const chance = luck
    ? `${signed(luck.parts[at][0])} from the disc, ${signed(luck.parts[at][1])} from the reveals`
    : review && signed(review.luck[at]);
  const fact = (name: string, text: Child) => [h("dt", "", name), h("dd", "", text)];
  return [
    h(
      "dl",
      "facts",
      ...fact("Played", `column ${move.column}, for ${commas(move.points)} points`),
      ...(review ? fact("The judge", verdict) : []),
      ...(chance ? fact("Luck", chance) : []),
    ),
    opinion &&
      valueTable([{ policy: `By ${opinion.policy}`, values: opinion.values[at] }], move.column),
    opinion && h("small", "", VALUES_NOTE),
  ];
}

class Panel {
  readonly element: HTMLElement;
  private readonly board = new Board();
  private readonly score = h("b");
  private readonly side = h("div", "side");

  constructor(private readonly film: Film) {
    const heading = h("h2", "", h("bdi", "", film.player), this.score);
    this.element = h("div", "panel", h("div", "", heading, this.board.element), this.side);
  }

  async show(at: number, animate: boolean, more: Child): Promise<void> {
    const { film, board } = this;
    const move = film.moves[at - 1];
    if (animate && move) {
      board.show(positionAt(film, at - 1), { held: move.column });
      if (!(await board.play(move))) return;
    }
    const better = film.review?.mistakes.find((each) => each.move === at)?.better.column;
    board.show(positionAt(film, at), { held: film.moves[at]?.column, better });
    this.score.textContent = commas(scoreAt(film, at));
    fill(this.side, ...facts(film, at), more);
  }
}

export interface Options {
  onMove?: (at: number) => void;
  /** Goes under the facts of that move. */
  more?: (at: number) => Child;
}

export class Viewer {
  readonly element: HTMLElement;
  readonly stepper: Stepper;
  private readonly graphs: Graph[] = [];

  constructor(
    readonly films: Film[],
    { onMove, more }: Options = {},
  ) {
    const panels = films.map((film) => new Panel(film));
    this.stepper = new Stepper((at, animate) => {
      onMove?.(at);
      for (const graph of this.graphs) graph.point(at + 1);
      return Promise.all(panels.map((panel) => panel.show(at, animate, more?.(at))));
    });
    this.stepper.reset(Math.max(...films.map((film) => film.moves.length)), 0);
    const boards = h("div", `panels of-${films.length}`, ...panels.map((panel) => panel.element));
    this.element = h("div", "viewer", this.stepper.element, boards);
  }

  /** Shows the move, and brings the board into sight. */
  open(at: number): void {
    this.stepper.go(at, false);
    this.element.scrollIntoView({ block: "nearest" });
  }

  reviewSection(film: Film, review: Review): HTMLElement {
    const scores = runningSums([0, ...film.moves.map((move) => move.points)]);
    const expected = byMove(review.values.map((value, i) => value + scores[i]));
    const pick = (x: number) => this.open(x - 1);
    const value = new Graph(
      "Expected final score, by move",
      [{ name: "", points: expected }],
      170,
      pick,
    );
    for (const { move, loss } of review.mistakes)
      value.dot(expected[move], `Move ${move + 1}: ${commas(loss)} lost`, () => this.open(move));
    const parts = [
      { name: "luck", points: byMove(runningSums(review.luck)) },
      { name: "skill", points: byMove(runningSums(review.losses.map((loss) => -loss))) },
    ];
    const apart = new Graph("Added up so far", parts, 170, pick);
    this.graphs.push(value, apart);
    for (const graph of this.graphs) graph.point(this.stepper.at + 1);
    return section(
      this.films.length > 1 ? `Luck and skill of ${film.player}` : "Luck and skill",
      `All in the points of the judge (${review.judge}), which expects strong play from each move on. Luck is what the discs and hidden numbers gave or took. Skill is what the moves gave away, so 0 is perfect. Dots are the worst moves.`,
      tiles(
        ["Luck", signed(sum(review.luck))],
        ["Skill", signed(-sum(review.losses))],
        ["Loss a move", commas(sum(review.losses) / review.losses.length)],
      ),
      h("div", "pair", value.element, apart.element),
    );
  }
}

/** The move in an address like #m42 or #g2m42, from 0, and its game. */
export function addressedMove(): { game: number; at: number } | undefined {
  const found = /^#(?:g(\d+))?m(\d+)$/.exec(location.hash);
  return found ? { game: Number(found[1] ?? 1) - 1, at: Number(found[2]) - 1 } : undefined;
}

/** Calls `open` when the address names another move, or a link to the present one is followed. */
export function onAddressedMove(open: (game: number, at: number) => void): void {
  const follow = () => {
    const move = addressedMove();
    if (move) open(move.game, move.at);
  };
  addEventListener("hashchange", follow);
  addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement && target.href === location.href) follow();
  });
}
