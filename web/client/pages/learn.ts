// One's own mistakes as puzzles, and one's games.

import { address, ask, guarded, send } from "../api";
import { Board } from "../board/board";
import type { Move, Position } from "../board/film";
import {
  actions,
  button,
  commas,
  counted,
  div,
  fill,
  h,
  link,
  markup,
  note,
  onKeys,
  section,
  sum,
  table,
  tiles,
} from "../dom";

export interface Listed {
  id: string;
  round: string;
  time: string;
  score: number;
  moves: number;
  is_over: boolean;
  is_aided: boolean;
  loss: number | null;
}

interface Puzzles {
  total: number;
  solved: number;
  puzzle?: { id: number; position: Position };
}

interface Verdict {
  is_right: boolean;
  behind: number;
  played: number;
  better: number;
  loss: number;
  game: string;
  number: number;
  move: Move;
}

function verdictText({ is_right, behind, played, better, loss, move }: Verdict): string {
  const then = `In the game you played ${played}, and lost ${commas(loss)} points.`;
  if (is_right)
    return `${move.column === better ? "" : `It is about as good as column ${better}. `}${then}`;
  return `By the judge, column ${better} is better by ${commas(behind)}. ${then} This puzzle will come back.`;
}

async function puzzleCard(): Promise<HTMLElement> {
  const card = h("section", "puzzle");
  const words = div();
  let open: Puzzles["puzzle"];
  const answer = guarded(async (column: number) => {
    if (!open) return;
    const { id, position } = open;
    open = undefined;
    const verdict = await send<Verdict>(`puzzles/${id}`, { column }).catch((error) => {
      open = { id, position };
      throw error;
    });
    fill(
      words,
      h("h2", verdict.is_right ? "good" : "bad", verdict.is_right ? "Right" : "Not that one"),
      h("p", "", verdictText(verdict)),
      actions(
        button("Next puzzle", guarded(next), "primary"),
        link("Analyse", address("analyse", { ...position }), "button"),
        link("The game", `${address("game", { id: verdict.game })}#m${verdict.number}`, "button"),
      ),
    );
    if (verdict.is_right) board.play(verdict.move);
    else board.show(position, { held: column, better: verdict.better });
  });
  const board = new Board({ onColumn: answer });
  const next = async () => {
    const { total, solved, puzzle } = await ask<Puzzles>("puzzles");
    open = puzzle;
    const remark = puzzle
      ? `You went wrong here. Find a better column. ${solved} of ${total} solved.`
      : total > 0
        ? `You have solved all ${total}. Play on for more.`
        : "Finish a game, and your worst moves come back here as puzzles.";
    fill(words, h("h2", "", "Puzzles"), note(remark));
    fill(card, words, puzzle && board.element);
    if (puzzle) board.show(puzzle.position);
  };
  onKeys((key) => /^[0-6]$/.test(key) && Boolean(answer(Number(key))));
  await next();
  return card;
}

function meanText(scores: number[]): string {
  if (scores.length < 2) return scores.length === 1 ? commas(scores[0]) : "–";
  const mean = sum(scores) / scores.length;
  const variance = sum(scores.map((score) => (score - mean) ** 2)) / (scores.length - 1);
  return `${commas(mean)} ± ${commas(Math.sqrt(variance / scores.length))}`;
}

interface Progress {
  loss: number | null;
  charts: string;
}

function gameRow({ id, round, time, score, moves, is_over, is_aided, loss }: Listed) {
  const style = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;
  const when = new Date(time).toLocaleString(undefined, style);
  const remarks = [round, !is_over && "unfinished", is_aided && "aided"].filter(Boolean).join(", ");
  return [
    h("span", "", link(when, address(is_over ? "game" : "./", { id })), h("small", "", remarks)),
    commas(score),
    commas(moves),
    loss === null ? "–" : commas(loss / moves),
  ];
}

function gamesCard(games: Listed[], { loss, charts }: Progress): HTMLElement {
  const finished = games.filter((game) => game.is_over);
  const scores = finished.map((game) => game.score);
  const unaided = finished.filter((game) => !game.is_aided).map((game) => game.score);
  return section(
    "Your games",
    `Over ${counted(finished.length, "finished game")}, ± one standard error. The loss a move is what your columns gave away, by the judge, and has far less luck in it than a score. A game is aided if it had a hint or an undo, or was on a round that you knew.`,
    tiles(
      ["Mean score", meanText(scores)],
      ["Unaided", meanText(unaided)],
      ["Loss a move", loss === null ? "–" : commas(loss)],
    ),
    h("div", "pair", ...markup(charts)),
    games.length > 0 &&
      table("lrrr", [["Game", "Score", "Moves", "Loss a move"], ...games.map(gameRow)]),
  );
}

export async function learnPage(main: HTMLElement): Promise<void> {
  const games = (await ask<Listed[]>("games")).filter((game) => game.moves > 0);
  fill(main, await puzzleCard(), gamesCard(games, await ask<Progress>("progress")));
}
