// No move that the player did not choose, however the keys and taps come.

import assert from "node:assert/strict";
import { before } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { inEveryBrowser } from "./support/browsers.js";
import { Key } from "./support/page.js";
import { drop7, folder, serve } from "./support/program.js";

const TWICE = { gaps: [0, 120] };

before(() => drop7("replay --policy value-direct --round gauntlet-02 --no-luck --out game.html"));

async function openPlay(page, path = "") {
  const server = await serve("--policy lowest --policy centre");
  await page.goto(server.url + path);
  await page.board();
  return server;
}

async function openGlobal(page) {
  await page.goto(`${(await serve("--policy lowest")).url}global`);
  await page.see("Choose a name");
  await page.ask("player", { name: "Ada" });
  await page.reload();
}

/** The columns that the server has, once nothing waits. */
async function columns(page) {
  await page.settle();
  const id = new URL(await page.url()).searchParams.get("id");
  return (await page.ask(`games/${id}`)).film.moves.map((move) => move.column).join("");
}

async function digits(page) {
  await page.settle();
  return new URL(await page.url()).searchParams.get("moves");
}

inEveryBrowser("a held key and a double tap each make one move", async (page) => {
  await openGlobal(page);
  await page.press("Play: The featured round");
  await page.see("after 0 moves");
  await page.hold("3", 30);
  assert.equal(await columns(page), "3");
  await page.press("Column 5", TWICE);
  assert.equal(await columns(page), "35");
  await page.press("Column 5");
  assert.equal(await columns(page), "355");
});

inEveryBrowser("a second tap is no move on the next screen", async (page) => {
  await openGlobal(page);
  // The button is put where the next screen has a column, as it is on a phone.
  const cover = async (name, { x, y }) => {
    await page.spot(name);
    const move = (label, left, top) => {
      const button = [...document.querySelectorAll("button")].find(
        (it) => (it.ariaLabel ?? it.textContent) === label,
      );
      Object.assign(button.style, { position: "fixed", zIndex: 2, left, top });
      scrollTo(0, 0);
    };
    await page.run(move, name, `${x - 20}px`, `${y - 15}px`);
  };
  await cover("Play: The featured round", { x: 200, y: 300 });
  await page.press("Play: The featured round", { gaps: [0, 250] });
  await page.see("after 0 moves");
  assert.equal(await columns(page), "");

  await page.loseQuickly();
  await page.press("Try again");
  await page.press("Column 6");
  await page.see("In the game you played");
  await cover("Next puzzle", await page.spot("Column 6"));
  await page.press("Next puzzle", TWICE);
  await page.settle();
  assert.match(await page.text(".puzzle"), /You went wrong here/);
});

inEveryBrowser("a tab that is behind is refused, and catches up", async (page) => {
  await openPlay(page);
  await page.type("3");
  await page.see("after 1 move");
  const path = `games/${(await page.url()).split("=")[1]}`;
  // WebKitGTK's driver cannot change tabs, so the other tab is only the requests that it sends.
  const inOtherTab = async (action, column) => {
    const { moves, undos } = await page.ask(path);
    return page.ask(`${path}/${action}`, { move: moves + 1, undos, column });
  };
  const tries = [
    [0, "30", () => page.press("Column 6", TWICE)],
    [1, "301", () => page.press("Undo", TWICE)],
    [2, "3012", () => page.press("Hint")],
    [4, "3014", () => page.type("66", 120)],
  ];
  for (const [column, played, act] of tries) {
    if (column === 4) await inOtherTab("undo");
    const { position } = await inOtherTab("move", column);
    await page.run(() => document.querySelector(".toast")?.remove());
    await pause(400);
    await act();
    await page.see("perhaps in another tab");
    assert.equal(await columns(page), played);
    assert.equal(await page.board(), position.board);
  }
  assert.equal((await page.ask(path)).hints, 0);
});

inEveryBrowser("on a slow link every key is played in order, and waiting shows", async (page) => {
  const server = await openPlay(page);
  server.latency = 200;
  await page.type("0123456", 120);
  assert.equal(await columns(page), "0123456");
  server.holds = "/move";
  await page.type("01");
  await page.see(/Waiting: .*0.*1/);
  server.holds = "";
  assert.equal(await columns(page), "012345601");
  await page.goto(`${server.url}analyse?discs=typed`);
  await page.board();
  await page.type("0123456", 120);
  assert.equal(await digits(page), "0123456");
});

inEveryBrowser("the rival's result does not move a review that is being read", async (page) => {
  const server = await openPlay(page);
  await page.loseQuickly();
  server.holds = "/rival";
  await page.reload();
  await page.spot("Try again");
  const top = () => page.run(() => document.querySelector(".mistake").getBoundingClientRect().top);
  const before = await top();
  assert.doesNotMatch(await page.text(".answer"), /On the same discs/);
  server.holds = "";
  await page.see("On the same discs");
  const after = await top();
  assert.ok(Math.abs(after - before) < 2, `it moved from ${before} to ${after}`);
});

inEveryBrowser("a followed game survives a reload, and a digit is taken back", async (page) => {
  await openPlay(page, "analyse");
  await page.choose("Discs", "typed");
  await page.type("3546");
  assert.equal(await digits(page), "3546");
  await page.reload();
  await page.see("After move 2");
  await page.type("0");
  await page.see("Which disc came next?");
  await page.type(`2${Key.BACK_SPACE}`);
  assert.equal(await digits(page), "35460");
  await page.type("1");
  assert.equal(await digits(page), "354601");
  await page.press("Take back");
  await page.see("Which disc came next?");
  assert.equal(await digits(page), "35460");
});

inEveryBrowser("keys go to the aimed column, whatever had the focus", async (page) => {
  await openPlay(page);
  await page.choose("Rival", "centre");
  await page.press("Column 1");
  await page.type("3");
  assert.equal(await columns(page), "13");
  await page.run(() => document.querySelector(".columns button").focus());
  await page.type(Key.ARROW_RIGHT + Key.RETURN);
  assert.equal(await columns(page), "131");
});

inEveryBrowser("everything in a replay is of the move that is named", async (page) => {
  const shown = async () => [
    await page.text(".stepper b"),
    await page.text(".panel"),
    await page.board(),
  ];
  const isAsOpened = async (move) => {
    const now = await shown();
    assert.match(now[0], RegExp(`Move ${move} of`));
    await page.until(async () => (await page.url()).endsWith(`#m${move}`));
    await page.reload();
    await page.board();
    const withoutDiscs = ([label, panel, board]) => [
      label,
      panel.replace(/^\s*(\d|wave.*|rise \+.*|\+.*)?\s*$/gm, "").replace(/\s+/g, " "),
      board,
    ];
    assert.deepEqual(withoutDiscs(now), withoutDiscs(await shown()));
  };
  await page.goto(`file://${folder}/game.html#m1`);
  await page.hold("ArrowRight", 60);
  await isAsOpened(61);
  await page.press("Next", { gaps: [0, 60, 60, 60, 60] });
  await isAsOpened(66);
  await page.run(() => {
    // Safari's limit, in every browser.
    let changes = 0;
    const replace = history.replaceState.bind(history);
    history.replaceState = (...values) => {
      if (++changes > 100) throw new Error("too many changes of address");
      replace(...values);
    };
    const slider = document.querySelector("input[type=range]");
    for (let i = 0; i < 130; i++) {
      slider.value = i < 70 ? i : 140 - i;
      slider.dispatchEvent(new Event("input"));
    }
  });
  await isAsOpened(12);
});
