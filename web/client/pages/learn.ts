// One's own mistakes as puzzles, and one's games.

import { address, ask, guarded, send } from "../api";
import { Board } from "../board/board";
import type { Move, Position } from "../board/film";
import {
  button,
  commas,
  counted,
  fill,
  h,
  link,
  markup,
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
  const words = h("div");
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
      h(
        "div",
        "actions",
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
    const note = puzzle
      ? `You went wrong here. Find a better column. ${solved} of ${total} solved.`
      : total > 0
        ? `You have solved all ${total}. Play on for more.`
        : "Finish a game, and your worst moves come back here as puzzles.";
    fill(words, h("h2", "", "Puzzles"), h("p", "note", note));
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

function gamesCard(games: Listed[], { loss, charts }: Progress): HTMLElement {
  const finished = games.filter((game) => game.is_over);
  const scores = finished.map((game) => game.score);
  const unaided = finished.filter((game) => !game.is_aided).map((game) => game.score);
  const row = (game: Listed) => [
    h(
      "span",
      "",
      link(
        new Date(game.time).toLocaleString(undefined, {
          month: "short",
          day: "numeric",
          hour: "numeric",
          minute: "2-digit",
        }),
        address(game.is_over ? "game" : "./", { id: game.id }),
      ),
      h(
        "small",
        "",
        [game.round, !game.is_over && "unfinished", game.is_aided && "aided"]
          .filter(Boolean)
          .join(", "),
      ),
    ),
    commas(game.score),
    commas(game.moves),
    game.loss === null ? "–" : commas(game.loss / game.moves),
  ];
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
      table("lrrr", [["Game", "Score", "Moves", "Loss a move"], ...games.map(row)]),
  );
}

export async function learnPage(main: HTMLElement): Promise<void> {
  const games = (await ask<Listed[]>("games")).filter((game) => game.moves > 0);
  fill(main, await puzzleCard(), gamesCard(games, await ask<Progress>("progress")));
}
