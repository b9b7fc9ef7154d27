// Playing a game, casual or global. The server makes every move, and the address holds the game's id.

import { address, keepAddress, parameter } from "../address";
import {
  ask,
  downloadLink,
  type Game,
  type Player,
  type Standing,
  send,
  sentence,
  taskButton,
} from "../api";
import { Board, type Step } from "../board/board";
import { type Move, stackOf } from "../board/replay";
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
  section,
  set,
} from "../dom";
import { digitKeys, isNewScreen, isSecondTap, noteNewScreen, onKeys } from "../input";
import { Queue } from "../queue";
import { type Opinion, VALUES_NOTE, valueTable } from "../view/values";
import type { Listed } from "./learn";

export async function beginGame(body: { round: string } | { rival?: string }): Promise<void> {
  const { id } = await send<Game>("games", body);
  location.assign(address("./", { id }));
  await new Promise((resolve) => setTimeout(resolve, 3000)); // while the next page loads
}

async function gameToPlay(player: Player): Promise<Game> {
  const id = parameter("id") ?? (await ask<Listed[]>("games")).find((game) => !game.round)?.id;
  const game = id ? await ask<Game>(`games/${encodeURIComponent(id)}`) : undefined;
  if (game && (parameter("id") || !game.is_over)) return game;
  return send<Game>("games", { rival: player.policies[0] });
}

/** The rival's score, which goes above the board, and a card with the rival's own board. */
class Rival {
  readonly line = h("p", "versus");
  readonly card: HTMLElement;
  private readonly board = new Board();
  private own: Game | undefined;
  private asking: Promise<void> = Promise.resolve();

  constructor(private readonly name: string) {
    const words = div(
      h("h2", "", "Rival"),
      note(`${name} gets the same discs, on a board of its own.`),
    );
    this.card = h("section", "rival", words, this.board.element);
  }

  /** One question is out at a time, and none is asked about a position that has been left. */
  show(own: Game): void {
    if (own === this.own) return;
    this.own = own;
    fill(this.line, own.is_over ? `${this.name} plays on…` : `${this.name}: …`);
    if (own.is_over) return;
    this.asking = this.asking.then(async () => {
      if (own !== this.own) return;
      try {
        const rival = await ask<Standing>(`games/${own.id}/rival`, { move: own.moves });
        if (own === this.own) this.draw(own, rival);
      } catch (error) {
        if (own === this.own) fill(this.line, sentence(error));
      }
    });
  }

  private draw(own: Game, rival: Standing): void {
    const gap = own.score - rival.score;
    const lead = gap === 0 ? "level" : `${commas(Math.abs(gap))} ${gap > 0 ? "ahead" : "behind"}`;
    const ended = rival.is_over ? `, and ended at move ${rival.moves}` : "";
    fill(
      this.line,
      `${this.name}: `,
      h("b", "", commas(rival.score)),
      `${ended}. You are ${lead}.`,
    );
    this.board.show({ ...rival.position, next: 0 });
  }
}

function newGameCard(game: Game, player: Player): HTMLElement {
  const [label, rival] = choice("Rival", [["", "none"], ...player.policies]);
  rival.value = player.policies.includes(game.rival) ? game.rival : "";
  const begin = taskButton("New game", () => beginGame(rival.value ? { rival: rival.value } : {}));
  return h("section", "", actions(begin, label, downloadLink(`games/${game.id}/file`)));
}

function helpCards({ round }: Game) {
  const rules =
    "A disc pops when its number is the length of the unbroken run that it lies in, across or down. Pops break the grey covers beside them. Every five moves the floor rises. ";
  const keys = `Click or tap a column, press 0 to 6, or aim with ← → and drop with ↓.${round ? "" : " H is a hint, and U undoes."}`;
  const final = "Everyone gets these discs. There are no hints, and each move is final.";
  return [
    round && section(`The global game: ${round}`, final),
    section(
      "How to play",
      "",
      h("p", "", rules, link("See the rules", "rules")),
      h("small", "", keys),
    ),
  ];
}

class Table {
  readonly element: HTMLElement;
  private hint: Opinion | undefined;
  private readonly queue = new Queue(
    () => JSON.stringify(this.position),
    async () => this.take(await ask<Game>(`games/${this.game.id}`)),
  );
  private readonly board = new Board((column, event) => {
    if (!isSecondTap(event)) this.queue.tapped(String(column), () => this.drop(column));
  });
  private readonly score = set(h("b", "score"), { role: "status" });
  private readonly count = h("small");
  private readonly hintCard = h("div");
  private readonly undoButton = button(
    "Undo",
    (event) => isSecondTap(event) || this.queue.tapped("undo", () => this.undo()),
  );
  private readonly rival: Rival | undefined;

  constructor(
    private game: Game,
    player: Player,
  ) {
    this.rival = game.rival ? new Rival(game.rival) : undefined;
    const hintButton = button("Hint", (event) => {
      if (!isSecondTap(event)) this.queue.tapped("hint", () => this.askHint());
    });
    const aids = game.round
      ? h("span", "badge", game.first_attempt ? "first attempt" : "later attempt")
      : actions(hintButton, this.undoButton);
    const hud = h("div", "hud", div(this.score, this.count), aids);
    this.element = h(
      "div",
      "table",
      h("div", "stage", hud, this.rival?.line, this.board.element),
      div(
        this.hintCard,
        this.rival?.card,
        ...helpCards(game),
        !game.round && newGameCard(game, player),
      ),
    );
    this.takeKeys();
    this.take(game);
  }

  /** As the server knows it. The two numbers together never name another position. */
  private get position() {
    return { move: this.game.moves + 1, undos: this.game.undos };
  }

  private takeKeys(): void {
    const drop = (column: number) => this.queue.typed(String(column), () => this.drop(column));
    // The key that pressed a button on the page before may come twice.
    const dropAimed = () => isNewScreen() || drop(this.board.column);
    onKeys({
      ...digitKeys("0123456", drop),
      ArrowDown: () => drop(this.board.column),
      Enter: dropAimed,
      " ": dropAimed,
      ArrowLeft: () => this.board.aim(this.board.column - 1),
      ArrowRight: () => this.board.aim(this.board.column + 1),
    });
    if (this.game.round) return;
    onKeys({
      h: () => this.queue.typed("hint", () => this.askHint()),
      u: () => this.queue.typed("undo", () => this.undo()),
    });
  }

  private request<Answer>(action: string, more: object = {}): Promise<Answer> {
    return send<Answer>(`games/${this.game.id}/${action}`, { ...this.position, ...more });
  }

  private async drop(column: number): Promise<void> {
    const { position, is_over } = this.game;
    if (is_over) return;
    if (stackOf(position.board, column).length === 7) throw new Error("that column is full");
    const after = await this.request<Game & { move: Move }>("move", { column });
    this.take(after, { from: position, move: after.move });
  }

  private async undo(): Promise<void> {
    if (this.game.moves > 0 && !this.game.is_over) this.take(await this.request<Game>("undo"));
  }

  private async askHint(): Promise<void> {
    if (this.game.is_over) return;
    this.hint ??= await this.request<Opinion>("hint");
    this.board.aim(this.hint.column ?? this.board.column);
    this.drawWords();
  }

  private take(game: Game, step?: Step): void {
    this.game = game;
    this.hint = undefined;
    this.drawWords();
    const position = { ...game.position, next: game.is_over ? 0 : game.position.next };
    this.board.show(position, {}, step).then(() => {
      if (game.is_over) setTimeout(() => location.replace(address("game", { id: game.id })), 1400);
    });
  }

  private drawWords(): void {
    const { game, hint } = this;
    const advice = hint && `Hint: column ${hint.column}`;
    this.score.textContent = commas(game.score);
    this.count.textContent = game.is_over
      ? "Game over"
      : (advice ?? `after ${counted(game.moves, "move")}`);
    this.undoButton.disabled = game.moves === 0 || game.is_over;
    this.board.mark({ best: hint?.column });
    const analyse = link("Open on the analysis board", address("analyse", { ...game.position }));
    fill(
      this.hintCard,
      hint && advice && section(advice, VALUES_NOTE, valueTable([hint]), actions(analyse)),
    );
    this.rival?.show(game);
  }
}

export async function playPage(main: HTMLElement, player: Player): Promise<void> {
  const game = await gameToPlay(player);
  if (game.is_over || !game.is_own) return location.replace(address("game", { id: game.id }));
  keepAddress(address("./", { id: game.id }));
  fill(main, new Table(game, player).element);
  noteNewScreen();
}
