// One's own mistakes as puzzles. The address names the puzzle by its game and move.

import { address, keepAddress, parameter } from "../address";
import { ask, send } from "../api";
import { Board } from "../board/board";
import { type Move, type Position, positionAfter, stackOf } from "../board/replay";
import { actions, button, commas, div, fill, h, link, note, table } from "../dom";
import { digitKeys, isSecondTap, noteNewScreen, onKeys } from "../input";
import { Queue } from "../queue";

interface Puzzle {
  id: number;
  game: string;
  move: number;
  loss: number;
  is_solved: boolean;
  position: Position;
}

interface Puzzles {
  total: number;
  solved: number;
  list: Puzzle[];
  puzzle?: Puzzle;
}

interface Verdict {
  is_right: boolean;
  behind: number;
  played: number;
  better: number;
  loss: number;
  move: Move;
}

function verdictText({ is_right, behind, played, better, loss, move }: Verdict): string {
  const then = `In the game you played ${played}, and lost ${commas(loss)} points.`;
  if (is_right)
    return `${move.column === better ? "" : `It is about as good as column ${better}. `}${then}`;
  return `By the judge, column ${better} is better by ${commas(behind)}. ${then} This puzzle will come back.`;
}

function questionText({ total, solved, puzzle }: Puzzles): string {
  if (puzzle) return `You went wrong here. Find a better column. ${solved} of ${total} solved.`;
  return total > 0
    ? `You have solved all ${total}. Play on for more.`
    : "Finish a game, and your worst moves come back here as puzzles.";
}

type Name = { game: string; move: string | number };

class PuzzleCard {
  readonly element = h("section", "puzzle");
  private puzzles!: Puzzles;
  private verdict: Verdict | undefined;
  private readonly queue = new Queue(() => `${this.puzzles.puzzle?.id} ${Boolean(this.verdict)}`);
  private readonly words = div();
  private readonly list = h("details");
  private readonly board = new Board((column, event) => isSecondTap(event) || this.enter(column));

  constructor() {
    this.element.append(div(this.words, this.list), this.board.element);
    onKeys(digitKeys("0123456", (column) => this.enter(column)));
  }

  /** With no name, the server picks one that is unsolved. */
  async open(name?: Name): Promise<void> {
    this.puzzles = await ask<Puzzles>("puzzles", name && { game: name.game, move: name.move });
    this.verdict = undefined;
    noteNewScreen();
    this.draw();
  }

  /** An answer, even a typed one, is only ever meant for the puzzle that is shown. */
  private enter(column: number): void {
    this.queue.tapped(String(column), async () => {
      const { puzzle } = this.puzzles;
      if (!puzzle || this.verdict) return;
      if (stackOf(puzzle.position.board, column).length === 7)
        throw new Error("that column is full");
      this.verdict = await send<Verdict>(`puzzles/${puzzle.id}`, { column });
      this.draw();
    });
  }

  private opener(label: string, name?: Name, classes = ""): HTMLButtonElement {
    const open = () => this.queue.tapped("puzzle", () => this.open(name));
    return button(label, (event) => isSecondTap(event) || open(), classes);
  }

  /** The next unsolved one in the list, going round at its end. */
  private get following(): Puzzle | undefined {
    const { list, puzzle } = this.puzzles;
    const at = list.findIndex(({ id }) => id === puzzle?.id);
    return [...list.slice(at + 1), ...list.slice(0, Math.max(at, 0))].find((it) => !it.is_solved);
  }

  private draw(): void {
    const { puzzles, verdict, following, board } = this;
    const { puzzle } = puzzles;
    keepAddress(address("learn", puzzle && { game: puzzle.game, move: puzzle.move }));
    this.drawList();
    board.element.hidden = !puzzle;
    board.mark({ best: verdict?.is_right ? undefined : verdict?.better });
    if (!puzzle || !verdict) {
      const skip = puzzle && following && actions(this.opener("Skip", following));
      fill(this.words, h("h2", "", "Puzzles"), note(questionText(puzzles)), skip);
      if (puzzle) board.show(puzzle.position);
      return;
    }
    const { move, is_right } = verdict;
    fill(
      this.words,
      h("h2", is_right ? "good" : "bad", is_right ? "Right" : "Not that one"),
      h("p", "", verdictText(verdict)),
      actions(
        this.opener("Next puzzle", following, "primary"),
        link("Analyse", address("analyse", { ...puzzle.position }), "button"),
        link("The game", `${address("game", { id: puzzle.game })}#m${puzzle.move}`, "button"),
      ),
    );
    if (is_right) board.show(positionAfter(move), {}, { from: puzzle.position, move });
    else board.show(puzzle.position, { held: move.column });
  }

  private drawList(): void {
    const { list, total, puzzle } = this.puzzles;
    const row = (each: Puzzle) => {
      const isOpen = each.id === puzzle?.id;
      const isSolved = isOpen && this.verdict ? this.verdict.is_right : each.is_solved;
      const opener = this.opener(`Move ${each.move}`, each, isOpen ? "primary" : "");
      return [opener, commas(each.loss), isSolved ? "solved" : "open"];
    };
    this.list.hidden = total === 0;
    fill(
      this.list,
      h("summary", "", total > list.length ? `${list.length} of your puzzles` : "All your puzzles"),
      table("lrr", [["Puzzle", "Points lost", ""], ...list.map(row)]),
    );
  }
}

export async function puzzleCard(): Promise<HTMLElement> {
  const card = new PuzzleCard();
  const [game, move] = ["game", "move"].map(parameter);
  await card.open(game && move ? { game, move } : undefined);
  return card.element;
}
