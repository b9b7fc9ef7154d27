// The global game: its rounds, one's name, and the leaderboard.

import { address, keepAddress, parameter } from "../address";
import { ask, guarded, keepUp, type Player, send, taskButton } from "../api";
import {
  actions,
  type Child,
  choice,
  commas,
  counted,
  fill,
  h,
  link,
  note,
  section,
  set,
  table,
} from "../dom";
import type { Listed } from "./learn";
import { beginGame } from "./play";

interface Round {
  id: string;
  name: string;
  kind: "featured" | "day" | "closed";
}

interface Entry {
  rank: number;
  id: number;
  name: string;
  kind: string;
  score: number;
  moves: number;
  loss_per_move: number | null;
  hints: number;
  undos: number;
  first_attempt: boolean;
  games: number;
  is_own: boolean;
}

interface Ranking {
  note: string;
  players: number;
  entries: Entry[];
}

function form(
  label: string,
  action: string,
  submit: (text: string) => Promise<unknown>,
): HTMLElement {
  const input = set(h("input"), { type: "text", required: "", autocomplete: "off" });
  const element = h("form", "actions", h("label", "", label, input), h("button", "", action));
  const reload = guarded(() => submit(input.value).then(() => location.reload()));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    reload();
  });
  return element;
}

function nameCard({ name, key }: Player): HTMLElement {
  const more = (summary: string, ...body: Child[]) =>
    h("details", "", h("summary", "", summary), ...body);
  if (name) {
    const warning =
      "This key is all that proves the name yours. Keep it secret, and enter it in another browser to be you there.";
    const secret = more("Your key", note(warning), h("code", "", key));
    return h("section", "", h("h2", "", "You play as ", h("bdi", "", name)), secret);
  }
  return section(
    "Choose a name",
    "Your games go on the leaderboard under it. It is yours for good, and nobody else can take it.",
    form("Name", "Keep it", (text) => send("player", { name: text })),
    more(
      "I have a key from another browser",
      form("Key", "Use it", (text) => send("player", { key: text }, {}, "PUT")),
    ),
  );
}

function roundCard(round: Round, player: Player, games: Listed[]): HTMLElement {
  const isGoing = games.some((game) => game.round === round.id && !game.is_over);
  const play = taskButton(
    isGoing ? "Go on" : "Play",
    () => beginGame({ round: round.id }),
    "primary",
  );
  play.disabled = !player.name;
  const [heading, remark] =
    round.kind === "day"
      ? ["The day's round", "New at midnight UTC, and known only to this server."]
      : ["The featured round", "Everyone gets the same discs and hidden numbers."];
  return section(
    heading,
    `${round.name}. ${remark}`,
    actions(set(play, { "aria-label": `${play.textContent}: ${heading}` })),
  );
}

function entryRow(entry: Entry): Child[] {
  const remarks = [
    entry.kind === "policy" && "policy",
    entry.first_attempt && "first attempt",
    entry.hints + entry.undos > 0 && "aided",
    entry.games > 1 && `best of ${commas(entry.games)}`,
    entry.is_own && "you",
  ];
  const name = link(h("bdi", "", entry.name), address("game", { entry: entry.id }));
  return [
    commas(entry.rank),
    h("span", "entrant", name, ...remarks.map((text) => text && h("span", "badge", text))),
    h("span", "", h("b", "", commas(entry.score)), h("small", "", counted(entry.moves, "move"))),
    entry.loss_per_move === null ? "–" : commas(entry.loss_per_move),
  ];
}

export async function globalPage(main: HTMLElement, player: Player): Promise<void> {
  const [rounds, games] = await Promise.all([ask<Round[]>("leaderboard"), ask<Listed[]>("games")]);
  const [label, select] = choice(
    "Round",
    rounds.map(({ id, name }) => [id, name]),
  );
  select.value = rounds.find(({ id }) => id === parameter("round"))?.id ?? rounds[0].id;
  const ranking = h("div", "ranking");
  let shown = "";
  const list = async () => {
    const round = select.value;
    const answer = await ask<Ranking>(`standings/${encodeURIComponent(round)}`);
    if (round !== select.value || JSON.stringify(answer) === shown) return;
    shown = JSON.stringify(answer);
    const { players, entries } = answer;
    if (players === 0) return fill(ranking, note("Nobody has finished this round yet."));
    const count = `${commas(entries.length)} of ${counted(players, "player")}`;
    fill(
      ranking,
      table("llrr", [["", "Player", "Score", "Loss a move"], ...entries.map(entryRow)]),
      note(`${count}, each by their best game. ${answer.note}`),
    );
  };
  select.addEventListener("change", () => {
    keepAddress(address("global", { round: select.value }));
    shown = "";
    fill(ranking);
    guarded(list)();
  });
  await list();
  keepUp(list, 5000);
  fill(
    main,
    nameCard(player),
    h(
      "div",
      "pair",
      ...rounds
        .filter(({ kind }) => kind !== "closed")
        .map((round) => roundCard(round, player, games)),
    ),
    section(
      "Leaderboard",
      "Click a name to watch the game. That shows you the round's discs, so your own game on it is then no first attempt. The loss a move is what the columns gave away, by the judge.",
      label,
      ranking,
    ),
  );
}
