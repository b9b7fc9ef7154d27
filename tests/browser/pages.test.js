import assert from "node:assert/strict";
import { resolve } from "node:path";
import { before } from "node:test";
import { drop7, folder, inEveryGuise, serve, start } from "./support.js";

const TABLES =
  "train tables --layout rows,cols --seeds-start 0x01000000 --seeds-count 1000000 --threads 1";
let server;
let worst;
before(async () => {
  drop7("screen", resolve(".ci/short.toml"), "--out runs/screen");
  drop7(
    `${TABLES} --moves 300000 --chunk-moves 10000 --validate-every 100000 --validate-games 16 --validate-depth 1 --out runs/tables`,
  );
  drop7(`${TABLES} --moves 100000 --chunk-moves 10000 --alpha 0.5 --out runs/more/half`);
  drop7("report runs/tables runs/more/half --out both.html");
  drop7("replay --policy fair-d2s7 --versus fair-d1 --seed 0x01000000 --out two.html");
  drop7("replay --policy value-direct --seed 0x01000000 --move-cap 60 --out one.html");
  [worst] = JSON.parse(
    drop7("review --policy fair-d1 --seeds 0x01000000:2 --worst 4 --out review.html --format json"),
  ).worst;
  server = await serve("--db b.db --runs runs");
});

inEveryGuise("a replay works with no server", async (page, { see, press, board, look }) => {
  await page.goto(`file://${folder}/one.html#m42`);
  await see("Move 42 of");
  await see("By value-direct");
  const at42 = await board();
  const top = await page.evaluate(() => scrollY);
  await page.keyboard.press("ArrowRight");
  await see("Move 43 of");
  await press("Previous");
  await see("Move 42 of");
  assert.equal(await board(), at42);
  assert.equal(await page.evaluate(() => scrollY), top);
  await look("replay");
  await page.goto(`file://${folder}/two.html`);
  const [, move] = /first differ at move (\d+)/.exec(await page.locator(".answer").textContent());
  await see(`Move ${move} of`);
  await look("versus");
});

inEveryGuise("a review leads from a mistake to its game", async (page, { see, look }) => {
  await page.goto(`file://${folder}/review.html`);
  await see(/fair-d1s7 loses .* points a move/);
  await page.locator(".mistake h3 a").first().click();
  await see(`Move ${worst.move} of`);
  assert.equal(await page.locator(".viewer .board").getAttribute("data-board"), worst.board);
  await look("offline-review");
});

inEveryGuise("each report begins with its answer", async (page, { look }) => {
  const answers = {
    "runs/screen/report": /best (beats|loses to) fair|not tell best from fair/,
    "runs/tables/report": /^Use best.d7t/,
    both: /^runs.tables has the greatest lead/,
  };
  for (const [file, answer] of Object.entries(answers)) {
    await page.goto(`file://${folder}/${file}.html`);
    assert.match(await page.locator(".answer").textContent(), answer);
    await look(file.replaceAll("/", "-"));
  }
});

inEveryGuise(
  "runs are shown live, down to a worst move",
  async (page, { see, press, board, look, guise }) => {
    await page.goto(server.runsUrl);
    await see("more/half");
    const training = start(`${TABLES} --wall-seconds 60 --chunk-moves 20000 --out runs/${guise}`);
    const card = page.locator(".summary", { hasText: guise });
    await card.locator(".chart").waitFor();
    await card.getByText("running").waitFor();
    await look("runs");
    training.kill();
    await card.getByText("stopped", { exact: true }).waitFor();

    await press("screen", "link");
    await see("Rates and cost");
    await look("run");
    await press("Worst moves of fair", "link");
    const mistake = page.locator(".mistake").first();
    const position = await mistake.locator(".board").first().getAttribute("data-board");
    await mistake.getByRole("link", { name: "Analyse" }).click();
    await see("What each column is worth");
    assert.equal(await board(), position);
  },
);
