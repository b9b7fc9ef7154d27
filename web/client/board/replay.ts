// What web/pages/replay_frames.h hands over. A board is 49 digits from the top row, and a cell is an index.

import { sum } from "../dom";

export interface Position {
  board: string;
  next: number; // 0 once the game is over
  rise: number;
}

/** The board after the drop, after a wave (which has pops), or after the rise. */
export interface Frame {
  board: string;
  points?: number;
  pops?: [disc: number, first: number, last: number][];
}

export interface Move {
  column: number;
  points: number;
  next: number;
  rise: number;
  frames: Frame[];
}

export interface Mistake {
  move: number; // from 0
  loss: number;
  better: Move;
}

export interface Review {
  judge: string;
  values: number[];
  luck: number[];
  losses: number[];
  mistakes: Mistake[];
  charts: string; // as HTML
}

export type Values = (number | null)[];

export interface Replay {
  player: string;
  start: Position;
  moves: Move[];
  opinion?: { policy: string; values: Values[] };
  luck?: { judge: string; parts: [disc: number, reveals: number][] };
  review?: Review;
}

export const COLUMNS = [0, 1, 2, 3, 4, 5, 6];

export function positionAfter(move: Move): Position {
  return { board: move.frames[move.frames.length - 1].board, next: move.next, rise: move.rise };
}

/** After so many moves, or after all. */
export function positionAt(replay: Replay, moves: number): Position {
  const last = replay.moves[Math.min(moves, replay.moves.length) - 1];
  return last ? positionAfter(last) : replay.start;
}

/** The last of so many moves, and the position before it. */
export function stepTo(replay: Replay, moves: number) {
  const move: Move | undefined = replay.moves[moves - 1];
  return move && { from: positionAt(replay, moves - 1), move };
}

export function scoreAt(replay: Replay, moves = replay.moves.length): number {
  return sum(replay.moves.slice(0, moves).map((move) => move.points));
}

/** From the floor up. */
export function stackOf(board: string, column: number): string[] {
  return COLUMNS.map((level) => board[(6 - level) * 7 + column]).filter((cell) => cell !== "0");
}
