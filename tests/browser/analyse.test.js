import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before } from "node:test";
import { By } from "selenium-webdriver";
import { inEveryBrowser } from "./support/browsers.js";
import { Key } from "./support/page.js";
import { drop7, folder, serve } from "./support/program.js";

const BOARD = "0000000000000070000147000191146078899838888888888";

before(() => drop7("play --policy fair-d1 --seed 0x01000000 --move-cap 12 --record game.json"));

async function analyse(page, query = "") {
  await page.goto(`${(await serve("--policy best --policy fair-d2s7")).url}analyse${query}`);
  await page.board();
}

inEveryBrowser("policies value a position side by side", async (page) => {
  await analyse(page, `?board=${BOARD}&next=3&rise=5`);
  await page.see("looked 2 moves deep");
  assert.equal((await page.texts(".value")).length, 14);
  const { column } = await page.ask(`analysis?board=${BOARD}&next=3&rise=5`);
  assert.deepEqual(await page.texts(".columns .best"), [String(column)]);
  await page.look("analyse", ".board", ".stepper", ".values");
  await page.run(() => document.querySelector("button.value.first").click());
  await page.see("One way that it could go: best");
  await page.see("Move 2 of 6");
  if (page.name === "chromium") {
    await page.press("Roll out");
    await page.see("Rollout by best (quick)");
  }
  await page.press("Column 3");
  await page.see("After move 1");
  assert.match(await page.url(), /&moves=3\d+$/);
});

inEveryBrowser("a position is set up, and a game followed from it", async (page) => {
  await analyse(page);
  for (const name of ["Set up", "Cracked cover", "Column 0"]) await page.press(name);
  await page.choose("Next disc", "2");
  await page.look("editor");
  await page.press("Analyse it");
  await page.choose("Discs", "typed");
  assert.equal((await page.board()).slice(35), "90000008888888");
  await page.press("Column 1");
  await page.see("Which number was under");
  await page.look("follow", ".board", ".palette", ".stepper");
  await page.press("Disc 6");
  await page.see("Which disc came next");
  await page.type("4");
  await page.see("After move 1");
  assert.match(await page.url(), /next=2&rise=5&moves=164&discs=typed$/);
  await page.reload();
  assert.equal((await page.board()).slice(35), "60000008988888");
  await page.driver.navigate().back();
  await page.see("No moves yet");
});

inEveryBrowser(
  "a game's file goes in, keeps its line under a variation, and comes out",
  async (page) => {
    await analyse(page);
    await page.run(() => {
      document.querySelector("input[type=file]").hidden = false;
    });
    await page.driver.findElement(By.css("input[type=file]")).sendKeys(`${folder}/game.json`);
    await page.see("Move 1 of 12");
    await page.type(Key.ARROW_RIGHT.repeat(4));
    await page.see("Move 5 of 12");
    const [fork, other] = [
      await page.board(),
      (Number(await page.text(".columns .played")) + 1) % 7,
    ];
    await page.type(`${other}${other}`);
    await page.see("After move 6");
    await page.reload();
    await page.see("After move 6");
    assert.deepEqual(await page.texts(".variation button"), [`5.${other}`, `6.${other}`]);
    await page.look("variation");
    await page.type(Key.ESCAPE);
    await page.see("Move 5 of 12");
    assert.equal(await page.board(), fork);

    const link = await page.run(() => document.querySelector("a[download]").getAttribute("href"));
    const { checksum } = await page.ask(link.replace("api/", ""));
    assert.equal(checksum, JSON.parse(readFileSync(`${folder}/game.json`)).checksum);
    await page.press(`Move 6, column ${other}`, { within: ".variation" });
    await page.press("Delete variation");
    await page.see("Move 5 of 12");
    assert.doesNotMatch(await page.url(), /variations/);
    await page.press("Review");
    await page.see("Expected final score");
  },
);

inEveryBrowser("a game that is over says so", async (page) => {
  await analyse(page, `?board=${"8000000".repeat(7)}&next=7&rise=1`);
  await page.type("3");
  await page.see("Game over.");
});
