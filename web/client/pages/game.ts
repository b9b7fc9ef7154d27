// Watching and reviewing a game: one that was played here, an entry, a run's, or one in the address.

import { address, addressedMove, keepAddress, onAddressedMove, parameter } from "../address";
import {
  ask,
  downloadLink,
  type Game,
  type Shown,
  type Standing,
  sentence,
  taskButton,
} from "../api";
import { type Replay, type Review, scoreAt } from "../board/replay";
import { actions, button, type Child, commas, counted, fill, h, link, section } from "../dom";
import { entriesOf, mistakeSection } from "../view/mistakes";
import { Viewer } from "../view/viewer";
import { beginGame } from "./play";

interface Placing {
  rank: number;
  players: number;
  best_rank: number | null; // if an earlier game of theirs was better
  repeats?: string; // the name on an entry with the same columns
}

interface Source extends Shown {
  review?: () => Promise<Review>; // if it comes without being asked for
  remark?: Child;
  actions?: Child[];
  opensAtEnd?: boolean;
  /** The address of the puzzle that a mistake became. */
  puzzleOf?: (move: number) => string;
}

const reviewOf = ({ film: replay, digits }: Shown) =>
  ask<Review>("review", { ...replay.start, moves: digits });

function placingText({ rank, players, best_rank, repeats }: Placing, round: string): string {
  const place = `ranks ${commas(rank)} of ${counted(players, "player")} on ${round}`;
  if (repeats)
    return `This game repeats an entry by ${repeats}, move for move, so it is not entered again. Its score ${place}.`;
  const better = best_rank ? ` Your best game stays your entry, at rank ${commas(best_rank)}.` : "";
  return `It ${place}.${better}`;
}

/** The rival plays a few moves a request, so that a slow one keeps within the server's limit. */
async function finishRival(path: string, onMoves?: (moves: number) => void): Promise<Standing> {
  for (let move = 0; ; ) {
    const rival = await ask<Standing>(`${path}/rival`, { move });
    if (rival.is_over || rival.moves < move) return rival;
    onMoves?.(rival.moves);
    move = Math.min(rival.moves + 20, 2000);
  }
}

function matchResult(game: Game, path: string): HTMLElement {
  const element = h("span", "result");
  // Text that grows above the window must not move what is in sight, and WebKit would let it.
  const write = (...children: Child[]) => {
    const below = element.closest(".headline")?.nextElementSibling;
    const top = () => below?.getBoundingClientRect().top ?? 0;
    const before = top();
    fill(element, ...children);
    if (before <= 0) scrollBy(0, top() - before);
  };
  const going = (moves: number) => write(`${game.rival} is playing on: move ${moves}…`);
  finishRival(path, going).then(
    ({ score, moves }) => {
      const gap = commas(Math.abs(game.score - score));
      const winner = game.score > score ? "You" : game.rival;
      write(
        h("b", "", game.score === score ? "It is a draw." : `${winner} won by ${gap}.`),
        ` On the same discs ${game.rival} scored ${commas(score)} in ${counted(moves, "move")}. `,
        link("Watch its game", address("game", { id: game.id, rival: 1 })),
      );
    },
    (error) => write(`${game.rival} has no score: ${error.message}.`),
  );
  return element;
}

async function keptGame(id: string): Promise<Source> {
  const path = `games/${encodeURIComponent(id)}`;
  if (parameter("rival")) {
    await finishRival(path);
    const shown = await ask<Shown>(`${path}/rivals-game`);
    const actions = [link("Your game", address("game", { id }), "button primary")];
    return { ...shown, actions };
  }
  const game = await ask<Game & Shown & { placing?: Placing }>(path);
  const { is_own, is_over, round, rival, placing } = game;
  if (is_own) game.film.player = "You";
  const waits = "It is not on the leaderboard at the moment. Look again shortly.";
  const aids = `With ${counted(game.hints, "hint")} and ${counted(game.undos, "undo")}.`;
  const remark = h(
    "span",
    "",
    is_own && is_over && rival && matchResult(game, path),
    is_over && round && h("span", "result", placing ? placingText(placing, round) : waits),
    game.hints + game.undos > 0 && h("small", "", aids),
  );
  const again = taskButton("Play again", () => beginGame(rival ? { rival } : {}), "primary");
  return {
    ...game,
    remark,
    review: is_over ? () => ask<Review>(`${path}/review`) : undefined,
    opensAtEnd: is_own,
    puzzleOf:
      is_own && is_over ? (move) => address("learn", { game: id, move: move + 1 }) : undefined,
    actions: [
      round ? link("Leaderboard", address("global", { round }), "button primary") : is_own && again,
      is_own && link("Your puzzles", "learn", "button"),
      downloadLink(`${path}/file`),
    ],
  };
}

async function sourceInAddress(main: HTMLElement): Promise<Source> {
  const [id, entry, run] = ["id", "entry", "run"].map(parameter);
  if (id) return keptGame(id);
  if (entry) return ask<Shown>(`entries/${encodeURIComponent(entry)}`);
  if (run) {
    fill(main, section("One moment", "The game is being played again and reviewed."));
    const played = await ask<Shown & { review: Review }>(`runs/${encodeURIComponent(run)}/review`, {
      arm: parameter("arm") ?? 0,
    });
    return { ...played, review: async () => played.review };
  }
  const query = Object.fromEntries(new URLSearchParams(location.search));
  const shown = {
    film: (await ask<{ film: Replay }>("follow", query)).film,
    digits: query.moves ?? "",
  };
  shown.film.player = "This game";
  return { ...shown, review: () => reviewOf(shown) };
}

export async function gamePage(main: HTMLElement): Promise<void> {
  const source = await sourceInAddress(main);
  const { film: replay, digits } = source;
  const query = { ...replay.start, moves: digits };
  const analyse = (at: number) =>
    link("Analyse", `${address("analyse", query)}#m${at + 1}`, "button");
  const viewer = new Viewer([replay], {
    onMove: (at) => keepAddress(`#m${at + 1}`),
    more: (at) => actions(analyse(at)),
  });
  const graphs = h("div");
  const mistakes = h("div");
  const awaitReview = (remark: string, action?: Child) =>
    fill(graphs, section("Luck and skill", remark, action && actions(action)));
  const showReview = async () => {
    awaitReview("The judge is going over every move…");
    try {
      const review = await (source.review ?? (() => reviewOf(source)))();
      replay.review = review;
      const entries = entriesOf(replay, "Move", "");
      for (const entry of entries) {
        const { move } = entry.mistake;
        const { puzzleOf } = source;
        entry.more = [puzzleOf && link("Try again", puzzleOf(move), "button"), analyse(move)];
      }
      fill(graphs, viewer.reviewSection(replay, review));
      fill(mistakes, mistakeSection(entries));
      viewer.stepper.go(viewer.stepper.at, false);
    } catch (error) {
      awaitReview(sentence(error), button("Ask again", showReview));
    }
  };
  const answer = `scored ${commas(scoreAt(replay))} points in ${counted(replay.moves.length, "move")}.`;
  const stage = h("section", "", viewer.element);
  fill(
    main,
    h(
      "div",
      "headline",
      h("p", "answer", h("bdi", "", replay.player), ` ${answer}`, source.remark),
      actions(...(source.actions ?? [downloadLink("file", query)])),
    ),
    h("div", "beside", stage, graphs),
    mistakes,
  );
  viewer.stepper.go(addressedMove()?.at ?? (source.opensAtEnd ? replay.moves.length : 0), false);
  viewer.stepper.takeKeys();
  onAddressedMove((_, at) => viewer.open(at));
  if (source.review) await showReview();
  else awaitReview("", button("Review this game", showReview));
}
