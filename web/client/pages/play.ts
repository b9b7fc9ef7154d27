// Playing a game, casual or global. The server makes every move.

import {
  address,
  ask,
  downloadLink,
  type Game,
  guarded,
  type Player,
  parameter,
  type Standing,
  say,
  send,
  sentence,
  taskButton,
} from "../api";
import { Board } from "../board/board";
import { type Move, stackOf, type Values } from "../board/film";
import {
  actions,
  button,
  choice,
  commas,
  counted,
  div,
  fill,
  h,
  link,
  note,
  onKeys,
  section,
  set,
} from "../dom";
import { VALUES_NOTE, valueTable } from "../view/values";
import type { Listed } from "./learn";

export async function beginGame(body: { round: string } | { rival?: string }): Promise<void> {
  const { id } = await send<Game>("games", body);
  location.assign(address("./", { id }));
}

async function gameToPlay(player: Player): Promise<Game> {
  const id = parameter("id") ?? (await ask<Listed[]>("games")).find((game) => !game.round)?.id;
  const game = id ? await ask<Game>(`games/${encodeURIComponent(id)}`) : undefined;
  if (game && (parameter("id") || !game.is_over)) return game;
  return send<Game>("games", { rival: player.policies[0] });
}

function rivalCard(game: Game) {
  const board = new Board();
  const score = h("b");
  const lead = h("small");
  let latest = 0;
  const update = async (own: Game) => {
    const asked = ++latest;
    const rival = await ask<Standing>(`games/${game.id}/rival`, { move: own.moves });
    if (asked !== latest) return;
    board.show({ ...rival.position, next: 0 });
    score.textContent = commas(rival.score);
    const gap = own.score - rival.score;
    lead.textContent = rival.is_over
      ? `Its game ended at move ${rival.moves}.`
      : gap === 0
        ? "You are level."
        : `You are ${commas(Math.abs(gap))} ${gap > 0 ? "ahead" : "behind"}.`;
  };
  const words = div(
    h("h2", "", "Rival"),
    note(`${game.rival} gets the same discs, on a board of its own.`),
    score,
    lead,
  );
  return {
    element: h("section", "rival", words, board.element),
    update: (own: Game) => update(own).catch((error) => fill(lead, sentence(error))),
  };
}

function newGameCard(game: Game, player: Player): HTMLElement {
  const [label, rival] = choice("Rival", [["", "none"], ...player.policies]);
  rival.value = player.policies.includes(game.rival) ? game.rival : "";
  const begin = taskButton("New game", () => beginGame(rival.value ? { rival: rival.value } : {}));
  return h("section", "", actions(begin, label, downloadLink(`games/${game.id}/file`)));
}

export async function playPage(main: HTMLElement, player: Player): Promise<void> {
  let game = await gameToPlay(player);
  const review = address("game", { id: game.id });
  if (game.is_over || !game.is_own) return location.replace(review);
  history.replaceState(null, "", address("./", { id: game.id }));

  const board = new Board({ onColumn: (column) => drop(column) });
  const score = set(h("b", "score"), { role: "status" });
  const count = h("small");
  const hintCard = h("div");
  const rival = game.rival ? rivalCard(game) : undefined;
  const show = () => {
    board.show({ ...game.position, next: game.is_over ? 0 : game.position.next });
    score.textContent = commas(game.score);
    count.textContent = game.is_over ? "Game over" : `after ${counted(game.moves, "move")}`;
    undoButton.disabled = game.moves === 0;
    fill(hintCard);
    rival?.update(game);
    if (game.is_over) setTimeout(() => location.replace(review), 1400);
  };

  // Actions wait their turn, and one that is waiting hurries the cascade.
  let queue: Promise<unknown> = Promise.resolve();
  let waiting = 0;
  const recover = guarded(async (error: unknown) => {
    say(sentence(error));
    game = await ask<Game>(`games/${game.id}`);
    show();
  });
  const inTurn = (act: () => Promise<void>) => {
    if (waiting > 1) return;
    if (waiting++ > 0) board.hurry();
    queue = queue
      .then(() => (game.is_over ? undefined : act().catch(recover)))
      .then(() => waiting--);
  };
  const drop = (column: number) =>
    inTurn(async () => {
      if (stackOf(game.position.board, column).length === 7) return say("That column is full.");
      let points = game.score;
      const after = await send<Game & { move: Move }>(`games/${game.id}/move`, {
        move: game.moves + 1,
        column,
      });
      game = after;
      const playing = board.play(after.move, (gain) => {
        points += gain;
        score.textContent = commas(points);
      });
      if (waiting > 1) board.hurry();
      await playing;
      show();
    });
  const undo = () =>
    inTurn(async () => {
      if (game.moves === 0) return;
      game = await send<Game>(`games/${game.id}/undo`);
      show();
    });
  const hint = () =>
    inTurn(async () => {
      const opinion = await send<{ policy: string; column: number; values: Values }>(
        `games/${game.id}/hint`,
      );
      board.aim(opinion.column);
      count.textContent = `Hint: column ${opinion.column}`;
      const analyse = link("Open on the analysis board", address("analyse", { ...game.position }));
      fill(
        hintCard,
        section(
          `Hint: column ${opinion.column}`,
          VALUES_NOTE,
          valueTable([opinion]),
          actions(analyse),
        ),
      );
    });
  const undoButton = button("Undo", undo);

  onKeys((key) => {
    if (/^[0-6]$/.test(key)) drop(Number(key));
    else if (["ArrowDown", "Enter", " "].includes(key)) drop(board.column);
    else if (key === "ArrowLeft" || key === "ArrowRight")
      board.aim(board.column + (key === "ArrowLeft" ? -1 : 1));
    else if (key === "h" && !game.round) hint();
    else if (key === "u" && !game.round) undo();
    else return false;
    return true;
  });

  const aids = game.round
    ? h("span", "badge", game.first_attempt ? "first attempt" : "later attempt")
    : actions(button("Hint", hint), undoButton);
  const keys = `Click or tap a column, press 0 to 6, or aim with ← → and drop with ↓.${game.round ? "" : " H is a hint, and U undoes."}`;
  fill(
    main,
    h(
      "div",
      "table",
      h("div", "stage", h("div", "hud", div(score, count), aids), board.element),
      div(
        hintCard,
        rival?.element,
        game.round &&
          section(
            `The global game: ${game.round}`,
            "Everyone gets these discs. There are no hints, and each move is final.",
          ),
        section(
          "How to play",
          "",
          h(
            "p",
            "",
            "A disc pops when its number is the length of the unbroken run that it lies in, across or down. Pops break the grey covers beside them. Every five moves the floor rises. ",
            link("See the rules", "rules"),
          ),
          h("small", "", keys),
        ),
        !game.round && newGameCard(game, player),
      ),
    ),
  );
  show();
}
