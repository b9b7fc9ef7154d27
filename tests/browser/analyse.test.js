import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before } from "node:test";
import { drop7, folder, inEveryGuise, serve } from "./support.js";

const BOARD = "0000000000000070000147000191146078899838888888888";
let server;
before(async () => {
  drop7("play --policy fair-d1 --seed 0x01000000 --move-cap 12 --record game.json");
  server = await serve("--db b.db --policy best --policy fair-d2s7");
});

inEveryGuise("policies value a position side by side", async (page, { see, press, look }) => {
  await page.goto(`${server.url}analyse?board=${BOARD}&next=3&rise=5`);
  await page.getByRole("columnheader", { name: "fair-d2s7" }).waitFor();
  assert.equal(await page.locator(".value").count(), 14);
  await press("Roll out");
  await see("Rollout by best (quick)");
  await page.locator("button.value.first").first().click();
  await see("One way that it could go: best");
  await see("Move 2 of 6");
  await look("analyse");
  await press("Column 3");
  await see("After move 1");
  assert.match(page.url(), /&moves=3\d+$/);
  await page.goBack();
  await see("No moves yet");
});

inEveryGuise(
  "a position is set up, and a game followed from it",
  async (page, { see, press, board, look }) => {
    await page.goto(`${server.url}analyse`);
    await press("Set up");
    await press("Cracked cover");
    await press("Column 0");
    await page.getByLabel("Next disc").selectOption("2");
    await look("editor");
    await press("Analyse it");
    await page.getByLabel("Discs").selectOption("typed");
    assert.equal((await board()).slice(35), "90000008888888");
    await press("Column 1");
    await see("Which number was under");
    await look("follow");
    await press("Disc 6");
    await see("Which disc came next");
    await page.keyboard.press("4");
    await see("After move 1");
    assert.match(page.url(), /next=2&rise=5&moves=164$/);
    await page.reload();
    assert.equal((await board()).slice(35), "60000008988888");
  },
);

inEveryGuise("a game's file goes in and comes out", async (page, { see, press }) => {
  await page.goto(`${server.url}analyse`);
  await page.locator("input[type=file]").setInputFiles(`${folder}/game.json`);
  await see("Move 1 of 12");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Save file", "link")]);
  const checksum = (file) => JSON.parse(readFileSync(file)).checksum;
  assert.equal(checksum(await download.path()), checksum(`${folder}/game.json`));
  await press("Review", "link");
  await see("Expected final score");
});
