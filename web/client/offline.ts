// The script of the pages that `replay` and `review` write.

import { addressedMove, keepAddress, onAddressedMove } from "./address";
import type { Replay } from "./board/replay";
import { button, counted, fill, h, note } from "./dom";
import { entriesOf, mistakeSection } from "./view/mistakes";
import { Viewer } from "./view/viewer";

interface Data {
  replays: Replay[];
  difference?: number | null;
  mistakes?: number;
}

function showReplay(root: Element, { replays, difference }: Data): void {
  const viewer = new Viewer(replays, {
    onMove: (at) => keepAddress(`#m${at + 1}`),
  });
  if (typeof difference === "number")
    viewer.stepper.element.append(
      button("First difference", () => viewer.open(difference), "wide"),
    );
  const entries = replays.flatMap((replay) =>
    entriesOf(replay, replays.length > 1 ? `${replay.player}, move` : "Move", ""),
  );
  fill(
    root,
    h("section", "", viewer.element),
    ...replays.map((replay) => replay.review && viewer.reviewSection(replay, replay.review)),
    replays[0].review && mistakeSection(entries),
  );
  viewer.stepper.go(addressedMove()?.at ?? difference ?? 0, false);
  viewer.stepper.takeKeys();
  onAddressedMove((_, at) => viewer.open(at));
}

function showReview(root: Element, { replays, mistakes = 0 }: Data): void {
  const prefix = (game: number) => (replays.length > 1 ? `g${game + 1}` : "");
  const entries = replays.flatMap((replay, game) =>
    entriesOf(replay, `${replay.player}, move`, prefix(game)),
  );
  const stage = h("div");
  const left = mistakes - entries.length;
  const rest = `The page leaves out ${counted(left, "mistake")} of further games: see --format json.`;
  fill(root, mistakeSection(entries), left > 0 && note(rest), stage);
  const staged = new Map<number, [Viewer, Node]>();
  const stageGame = (game: number): Viewer => {
    const replay = replays[game];
    let parts = staged.get(game);
    if (!parts) {
      const onMove = (at: number) => {
        if (viewer.element.isConnected) keepAddress(`#${prefix(game)}m${at + 1}`);
      };
      const viewer: Viewer = new Viewer([replay], { onMove });
      viewer.stepper.go(0, false);
      viewer.stepper.takeKeys(() => viewer.element.isConnected);
      const review = replay.review && viewer.reviewSection(replay, replay.review);
      parts = [viewer, h("div", "beside", h("section", "", viewer.element), review)];
      staged.set(game, parts);
    }
    for (const [viewer] of staged.values()) viewer.stepper.pause();
    fill(stage, parts[1]);
    return parts[0];
  };
  const open = (game: number, at: number) => replays[game] && stageGame(game).open(at);
  const move = addressedMove();
  if (replays.length > 0) stageGame(0);
  if (move) open(move.game, move.at);
  onAddressedMove(open);
}

const data: Data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const root = document.querySelector("#replay,#review");
if (root) (root.id === "replay" ? showReplay : showReview)(root, data);
