// Watching and reviewing a game: one that was played here, an entry, a run's, or one in the address.

import {
  address,
  ask,
  downloadLink,
  type Game,
  parameter,
  type Shown,
  type Standing,
  sentence,
  taskButton,
} from "../api";
import { type Film, type Review, scoreAt } from "../board/film";
import { actions, button, type Child, commas, counted, fill, h, link, section } from "../dom";
import { entriesOf, mistakeSection } from "../view/mistakes";
import { addressedMove, onAddressedMove, Viewer } from "../view/viewer";
import { beginGame } from "./play";

interface Source extends Shown {
  review?: () => Promise<Review>; // if it comes without being asked for
  remark?: Child;
  actions?: Child[];
  opensAtEnd?: boolean;
}

const reviewOf = ({ film, digits }: Shown) =>
  ask<Review>("review", { ...film.start, moves: digits });

async function keptGame(id: string): Promise<Source> {
  const path = `games/${encodeURIComponent(id)}`;
  const game = await ask<Game & Shown>(path);
  const aids =
    game.hints + game.undos > 0 &&
    `With ${counted(game.hints, "hint")} and ${counted(game.undos, "undo")}. `;
  const remark = h(
    "small",
    "",
    aids,
    game.entry > 0 && `It is on the leaderboard of ${game.round}.`,
  );
  if (game.is_own) game.film.player = "You";
  if (game.is_own && game.is_over && game.rival) {
    ask<Standing>(`${path}/rival`, { move: 2000 }).then(
      ({ score, moves }) =>
        remark.append(
          `On the same discs ${game.rival} scored ${commas(score)} in ${counted(moves, "move")}.`,
        ),
      (error) => remark.append(`${game.rival} has no score: ${error.message}.`),
    );
  }
  const again = taskButton(
    "Play again",
    () => beginGame(game.rival ? { rival: game.rival } : {}),
    "primary",
  );
  return {
    ...game,
    remark,
    review: game.is_over ? () => ask<Review>(`${path}/review`) : undefined,
    opensAtEnd: game.is_own,
    actions: [
      game.round
        ? link("Leaderboard", address("global", { round: game.round }), "button primary")
        : game.is_own && again,
      game.is_own && link("Your puzzles", "learn", "button"),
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
    film: (await ask<{ film: Film }>("follow", query)).film,
    digits: query.moves ?? "",
  };
  shown.film.player = "This game";
  return { ...shown, review: () => reviewOf(shown) };
}

export async function gamePage(main: HTMLElement): Promise<void> {
  const source = await sourceInAddress(main);
  const { film, digits } = source;
  const query = { ...film.start, moves: digits };
  const analyse = (at: number) =>
    link("Analyse", `${address("analyse", query)}#m${at + 1}`, "button");
  const viewer = new Viewer([film], {
    onMove: (at) => history.replaceState(null, "", `#m${at + 1}`),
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
      film.review = review;
      const entries = entriesOf(film, "Move", "");
      for (const entry of entries) entry.more = analyse(entry.mistake.move);
      fill(graphs, viewer.reviewSection(film, review));
      fill(mistakes, mistakeSection(entries));
      viewer.stepper.go(viewer.stepper.at, false);
    } catch (error) {
      awaitReview(sentence(error), button("Try again", showReview));
    }
  };
  const answer = `scored ${commas(scoreAt(film))} points in ${counted(film.moves.length, "move")}.`;
  const stage = h("section", "", viewer.element);
  fill(
    main,
    h(
      "div",
      "headline",
      h("p", "answer", h("bdi", "", film.player), ` ${answer}`, source.remark),
      actions(...(source.actions ?? [downloadLink("file", query)])),
    ),
    h("div", "beside", stage, graphs),
    mistakes,
  );
  viewer.stepper.go(addressedMove()?.at ?? (source.opensAtEnd ? film.moves.length : 0), false);
  viewer.stepper.takeKeys();
  onAddressedMove((_, at) => viewer.open(at));
  if (source.review) await showReview();
  else awaitReview("", button("Review this game", showReview));
}
