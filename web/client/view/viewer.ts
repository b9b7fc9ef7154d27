// One game, or two side by side: the board, what was thought of each move, and the review's graphs.

import { Board } from "../board/board";
import { positionAt, type Replay, type Review, scoreAt, stepTo } from "../board/replay";
import { type Child, commas, fill, h, markup, section, signed, sum, tiles } from "../dom";
import { Stepper } from "./stepper";
import { VALUES_NOTE, valueTable } from "./values";
import "./view.css";

function facts(replay: Replay, at: number): Child[] {
  const move = replay.moves[at];
  if (!move)
    return [h("p", "", positionAt(replay, at).next ? "The game stops here." : "Game over.")];
  const { opinion, luck, review } = replay;
  const mistake = review?.mistakes.find((each) => each.move === at);
  const loss = review?.losses[at];
  const slight = loss ? `it loses about ${commas(loss)}` : "no column proved better";
  const better = mistake && `column ${mistake.better.column} is better by ${commas(mistake.loss)}`;
  const verdict = better ? h("b", "bad", `a mistake: ${better}`) : slight;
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

  constructor(private readonly replay: Replay) {
    const heading = h("h2", "", h("bdi", "", replay.player), this.score);
    this.element = h("div", "panel", h("div", "", heading, this.board.element), this.side);
  }

  /** Steps that come faster than the discs can fall are not animated. */
  show(at: number, animate: boolean, more: Child): Promise<void> {
    const { replay, board } = this;
    const played = replay.moves[at]?.column;
    const best = replay.review?.mistakes.find((each) => each.move === at)?.better.column;
    this.score.textContent = commas(scoreAt(replay, at));
    fill(this.side, ...facts(replay, at), more);
    board.mark({ best, played });
    const step = animate && !board.isMoving ? stepTo(replay, at) : undefined;
    return board.show(positionAt(replay, at), { held: played }, step);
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
  private readonly graphs: HTMLElement[] = [];

  constructor(
    readonly replays: Replay[],
    { onMove, more }: Options = {},
  ) {
    const panels = replays.map((replay) => new Panel(replay));
    this.stepper = new Stepper((at, animate) => {
      onMove?.(at);
      this.moveCursors(at);
      return Promise.all(panels.map((panel) => panel.show(at, animate, more?.(at))));
    });
    this.stepper.reset(Math.max(...replays.map((replay) => replay.moves.length)), 0);
    const boards = h("div", `panels of-${replays.length}`, ...panels.map((panel) => panel.element));
    this.element = h("div", "viewer", this.stepper.element, boards);
  }

  /** Shows the move, and brings the board into sight. */
  open(at: number): void {
    this.stepper.go(at, false);
    this.element.scrollIntoView({ block: "nearest" });
  }

  private moveCursors(at: number): void {
    for (const graph of this.graphs)
      graph.style.setProperty("--cursor", String((at + 1) / Number(graph.dataset.right)));
  }

  reviewSection(replay: Replay, review: Review): HTMLElement {
    const graphs = markup(review.charts);
    for (const graph of graphs) {
      const plot = graph.lastElementChild as SVGElement;
      graph.classList.add("pickable");
      plot.addEventListener("click", ({ clientX, target }) => {
        const { left, width } = plot.getBoundingClientRect();
        const under = (Number(graph.dataset.right) * (clientX - left)) / width;
        this.open(Math.round(Number((target as SVGElement).dataset.x ?? under)) - 1);
      });
    }
    this.graphs.push(...graphs);
    this.moveCursors(this.stepper.at);
    return section(
      this.replays.length > 1 ? `Luck and skill of ${replay.player}` : "Luck and skill",
      `All in the points of the judge (${review.judge}), which expects strong play from each move on. Luck is what the discs and hidden numbers gave or took. Skill is what the moves gave away, so 0 is perfect. Rings are the worst moves.`,
      tiles(
        ["Luck", signed(sum(review.luck))],
        ["Skill", signed(-sum(review.losses))],
        ["Loss a move", commas(sum(review.losses) / review.losses.length)],
      ),
      h("div", "pair", ...graphs),
    );
  }
}
