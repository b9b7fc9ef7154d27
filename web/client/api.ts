// The server's routes (see web/server/server.cpp).

import { address, type Query } from "./address";
import type { Position, Replay } from "./board/replay";
import { button, h, set } from "./dom";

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

/** A game's replay frames, and the digits of its columns, reveals and discs. */
export interface Shown {
  film: Replay;
  digits: string;
}

const RETRIES = 3;

/** A failure that may pass is tried again, unless the server might have acted on the request. */
export async function ask<Answer>(
  path: string,
  query: Query = {},
  init: RequestInit = {},
): Promise<Answer> {
  for (let tries = 0; ; tries++) {
    const response = await fetch(address(`api/${path}`, query), init).catch(() => undefined);
    const answer = await response?.json().catch(() => undefined);
    if (response?.ok && answer !== undefined) return answer;
    // A proxy answers for a server that is away, with a page of its own.
    const cause = typeof answer?.error === "string" ? answer.error : undefined;
    const mayPass = cause ? response?.headers.has("Retry-After") : !init.method;
    if (!mayPass || tries === RETRIES)
      throw new Error(
        cause ?? "the server does not answer, but nothing that it has answered is lost",
      );
    await new Promise((resolve) => setTimeout(resolve, cause ? 1000 : 500));
  }
}

export function send<Answer>(
  path: string,
  body: object = {},
  query: Query = {},
  method = "POST",
): Promise<Answer> {
  return ask(path, query, { method, body: JSON.stringify(body) });
}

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

/** A button whose action may fail. It cannot be pressed again until that action has ended. */
export function taskButton(label: string, act: () => Promise<unknown>, classes = "") {
  const press = async () => {
    element.disabled = true;
    await guarded(act)();
    element.disabled = false;
  };
  const element = button(label, press, classes);
  return element;
}

/** Calls `update` again and again while the page is in sight. A failure stands until it has passed. */
export function keepUp(update: () => Promise<unknown>, milliseconds: number): void {
  const notice = set(h("p", "warning"), { role: "alert", hidden: "" });
  document.querySelector("main")?.before(notice);
  const again = async () => {
    try {
      if (!document.hidden) await update();
      notice.hidden = true;
    } catch (error) {
      notice.textContent = `${sentence(error)} This page may be out of date.`;
      notice.hidden = false;
    }
    setTimeout(again, milliseconds);
  };
  setTimeout(again, milliseconds);
}

export function downloadLink(path: string, query: Query = {}): HTMLAnchorElement {
  return set(h("a", "button", "Save file"), {
    href: address(`api/${path}`, query),
    download: "drop7-game.json",
  });
}
