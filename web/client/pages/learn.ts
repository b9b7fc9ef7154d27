// One's own mistakes as puzzles, and one's games.

import { address } from "../address";
import { ask } from "../api";
import { commas, counted, fill, h, link, markup, section, sum, table, tiles } from "../dom";
import { puzzleCard } from "./puzzles";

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
