// The training runs and screens below --runs, kept up to date.

import { address, ask, guarded, parameter } from "../api";
import { actions, fill, h, link, markup, note, section, set } from "../dom";

interface Summary {
  id: string;
  name: string;
  kind: string;
  state: "open" | "stopped" | "finished" | "unreadable";
  silent_seconds: number;
  answer: string;
  progress?: string;
  share?: number | null;
  chart?: string;
  players: string[];
  html?: string; // the body of its report, in which the server has escaped all text
}

function stateText({ state, silent_seconds }: Summary): string {
  if (state !== "open") return state;
  const minutes = Math.floor(silent_seconds / 60);
  if (minutes < 2) return "running";
  return `silent for ${minutes < 120 ? `${minutes} minutes` : `${Math.floor(minutes / 60)} hours`}`;
}

function card(run: Summary, isAlone: boolean): HTMLElement {
  const name = isAlone ? run.name : link(run.name, address("runs", { id: run.id }));
  const worst = (player: string, arm: number) =>
    link(`Worst moves of ${player}`, address("game", { run: run.id, arm }), "button");
  const which =
    run.kind === "Screen"
      ? "Each is from that player's lowest-scoring game."
      : "They are from one game, played without looking ahead.";
  return h(
    "section",
    "summary",
    h("h2", "", name, h("span", `badge ${run.state}`, stateText(run))),
    note([run.kind, run.progress].filter(Boolean).join(" · ")),
    run.state !== "finished" &&
      typeof run.share === "number" &&
      set(h("progress"), { value: run.share, "aria-label": "Progress" }),
    h("p", isAlone ? "answer" : "", run.answer),
    !run.html && markup(run.chart)[0],
    isAlone && run.players.length > 0 && actions(...run.players.map(worst), h("small", "", which)),
  );
}

function showRun(main: HTMLElement, run: Summary): void {
  const isOpen = [...main.querySelectorAll("details")].map((details) => details.open);
  fill(main, card(run, true), ...markup(run.html));
  for (const [i, details] of [...main.querySelectorAll("details")].entries())
    details.open = isOpen[i];
}

function showRuns(main: HTMLElement, runs: Summary[]): void {
  const none = section(
    "No runs yet",
    "Training runs and screens appear here as soon as they begin.",
  );
  fill(main, runs.length > 0 ? h("div", "pair", ...runs.map((run) => card(run, false))) : none);
}

export async function runsPage(main: HTMLElement): Promise<void> {
  const id = parameter("id");
  let shown = "";
  const update = async () => {
    const runs = id
      ? [{ ...(await ask<Summary>(`runs/${encodeURIComponent(id)}`)), id }]
      : await ask<Summary[]>("runs");
    const now = JSON.stringify(runs.map((run) => ({ ...run, silent_seconds: stateText(run) })));
    if (now !== shown) id ? showRun(main, runs[0]) : showRuns(main, runs);
    shown = now;
    return !id || runs[0].state !== "finished";
  };
  const keepUp = async () => {
    if (document.hidden || (await guarded(update)()) !== false) setTimeout(keepUp, 2000);
  };
  if (await update()) setTimeout(keepUp, 2000);
}
