// The server's routes (see web/server/server.cpp), and the addresses of the pages.

import type { Film, Position } from "./board/film";
import { button, h, set } from "./dom";

type Query = Record<string, string | number>;

export interface Player {
  name: string;
  key: string;
  policies: string[];
  has_runs: boolean;
}

export interface Standing {
  position: Position;
  score: number;
  moves: number;
  is_over: boolean;
}

export interface Game extends Standing {
  id: string;
  is_own: boolean;
  round: string | null;
  first_attempt: boolean;
  entry: number;
  rival: string;
  hints: number;
  undos: number;
}

/** A game, and the digits of its columns, reveals and discs. */
export interface Shown {
  film: Film;
  digits: string;
}

export function address(path: string, query: Query = {}): string {
  const text = new URLSearchParams(
    Object.entries(query).map(([key, value]) => [key, String(value)]),
  );
  return Object.keys(query).length > 0 ? `${path}?${text}` : path;
}

export async function ask<Answer>(
  path: string,
  query: Query = {},
  init: RequestInit = {},
): Promise<Answer> {
  const away = (): never => {
    throw new Error("the server does not answer. Your moves so far are kept");
  };
  const response = await fetch(address(`api/${path}`, query), init).catch(away);
  // A proxy answers for a server that is away, with a page of its own.
  const answer = await response.json().catch(away);
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export function send<Answer>(
  path: string,
  body: object = {},
  query: Query = {},
  method = "POST",
): Promise<Answer> {
  return ask(path, query, { method, body: JSON.stringify(body) });
}

export const parameter = (name: string): string | null =>
  new URLSearchParams(location.search).get(name);

export const sentence = (error: unknown): string =>
  `${(error as Error).message.replace(/^./, (letter) => letter.toUpperCase())}.`;

/** Tells the player, for a few seconds. */
export function say(text: string): void {
  document.querySelector(".toast")?.remove();
  const toast = set(h("p", "toast", text), { role: "alert" });
  document.body.append(toast);
  setTimeout(() => toast.remove(), 6000);
}

/** The action, with any failure told. */
export function guarded<Arguments extends unknown[]>(
  act: (...values: Arguments) => Promise<unknown>,
) {
  return (...values: Arguments) => act(...values).catch((error) => say(sentence(error)));
}

/** A button whose action may fail. */
export function taskButton(label: string, act: () => Promise<unknown>, classes = "") {
  return button(label, guarded(act), classes);
}

export function downloadLink(path: string, query: Query = {}): HTMLAnchorElement {
  return set(h("a", "button", "Save file"), {
    href: address(`api/${path}`, query),
    download: "drop7-game.json",
  });
}
