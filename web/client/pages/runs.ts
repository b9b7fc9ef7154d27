// The training runs, screens and studies below --runs, kept up to date. The address names one run,
// or the runs whose curves are compared.

import { address, keepAddress, parameter } from "../address";
import { ask, guarded, keepUp } from "../api";
import { actions, type Child, fill, h, link, markup, note, section, set } from "../dom";

type State = "running" | "paused" | "dead" | "finished" | "unreadable" | "waiting";

interface Run {
  id: string;
  name: string;
  kind: string;
  state: State;
  answer: string;
  progress: string;
  share: number | null;
  command: string;
  curves: { name: string; points: [x: number, y: number][] }[];
  chart: string;
  players: string[];
  steps: { name: string; state: State; id?: string }[];
  html?: string; // the body of its report, in which the server has escaped all text
}

const badge = (state: State) => h("span", `badge ${state}`, state);
const runLink = (name: string, id?: string) => (id ? link(name, address("runs", { id })) : name);

function howToGoOn({ state, command }: Run): Child[] {
  if (state !== "paused" && state !== "dead") return [];
  const cause = state === "dead" ? "Its program was killed, or failed. " : "";
  const how = command ? "This goes on with it:" : "The command that began it goes on with it.";
  return [h("small", "", cause + how), command && h("code", "", command)];
}

function card(run: Run, isAlone: boolean, more?: Child): HTMLElement {
  const worst = (player: string, arm: number) =>
    link(`Worst moves of ${player}`, address("game", { run: run.id, arm }), "button");
  const which = run.kind.startsWith("Training")
    ? "They are from one game, played without looking ahead."
    : "Each is from that player's lowest-scoring game.";
  const steps = run.steps.map(({ name, id, state }) =>
    h("li", "", runLink(name, id), " ", badge(state)),
  );
  return h(
    "section",
    "summary",
    h("h2", "", isAlone ? run.name : runLink(run.name, run.id), badge(run.state)),
    note([run.kind, run.progress].filter(Boolean).join(" · ")),
    run.state !== "finished" &&
      run.share !== null &&
      set(h("progress"), { value: run.share, "aria-label": "Progress" }),
    h("p", isAlone ? "answer" : "", run.answer),
    ...howToGoOn(run),
    steps.length > 0 && h("ol", "", ...steps),
    !run.html && markup(run.chart)[0],
    isAlone && run.players.length > 0 && actions(...run.players.map(worst), h("small", "", which)),
    more,
  );
}

function onePage(main: HTMLElement, id: string): () => Promise<void> {
  let shown = "";
  return async () => {
    const run = await ask<Run>(`runs/${encodeURIComponent(id)}`);
    if (JSON.stringify(run) === shown) return;
    shown = JSON.stringify(run);
    const isOpen = [...main.querySelectorAll("details")].map((details) => details.open);
    fill(main, card(run, true), ...markup(run.html));
    for (const [i, details] of [...main.querySelectorAll("details")].entries())
      details.open = isOpen[i];
  };
}

function listPage(main: HTMLElement): () => Promise<void> {
  const compared = new Set(parameter("compare")?.split("_").filter(Boolean));
  const overlay = h("div");
  const list = h("div", "pair");
  const none = section(
    "No runs yet",
    "Training runs and screens appear here as soon as they begin.",
  );
  /** Only a card whose run has changed is made again, so the others keep their focus and selection. */
  let cards = new Map<string, { text: string; element: HTMLElement }>();

  const drawOverlay = async () => {
    const runs = [...compared].join();
    const { charts } = runs ? await ask<{ charts: string }>("overlay", { runs }) : { charts: "" };
    if (runs !== [...compared].join()) return;
    fill(overlay, charts && section("Compared", "Curves are not a verdict.", ...markup(charts)));
  };
  const compareBox = ({ id, name }: Run) => {
    const box = set(h("input"), { type: "checkbox", "aria-label": `Compare ${name}` });
    box.checked = compared.has(id);
    box.addEventListener("change", () => {
      box.checked ? compared.add(id) : compared.delete(id);
      keepAddress(address("runs", compared.size > 0 ? { compare: [...compared].join("_") } : {}));
      guarded(drawOverlay)();
    });
    return h("label", "", box, "Compare, at the top of the page");
  };

  return async () => {
    const runs = await ask<Run[]>("runs");
    const before = cards;
    cards = new Map();
    for (const run of runs) {
      const text = JSON.stringify(run);
      const old = before.get(run.id);
      const hasCurve = run.curves.some(({ points }) => points.length > 0);
      const element =
        old?.text === text ? old.element : card(run, false, hasCurve && compareBox(run));
      if (old && old.element !== element) old.element.replaceWith(element);
      cards.set(run.id, { text, element });
    }
    if ([...cards.keys()].join() !== [...before.keys()].join())
      fill(list, ...[...cards.values()].map(({ element }) => element));
    none.hidden = runs.length > 0;
    if (!list.isConnected) fill(main, overlay, list, none);
    await drawOverlay();
  };
}

export async function runsPage(main: HTMLElement): Promise<void> {
  const id = parameter("id");
  const update = id ? onePage(main, id) : listPage(main);
  await update();
  keepUp(update, 2000);
}
