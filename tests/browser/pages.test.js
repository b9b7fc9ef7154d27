import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { before } from "node:test";
import { inEveryBrowser } from "./support/browsers.js";
import { Key } from "./support/page.js";
import { drop7, folder, serve, start } from "./support/program.js";

const TABLES =
  "train tables --layout rows,cols --seeds-start 0x01000000 --seeds-count 1000000 --threads 1";
let worst;
before(() => {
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
  writeFileSync(
    `${folder}/study.toml`,
    `games = 8
[[model]]
name = "young"
train = "tables"
layout = "rows,cols"
wall_seconds = 600
[[arm]]
policy = "ntuple-direct"
model = "young"
`,
  );
});

inEveryBrowser("a replay works with no server", async (page) => {
  await page.goto(`file://${folder}/one.html#m42`);
  await page.see("Move 42 of");
  await page.see("By value-direct");
  await page.look("replay", ".board", ".stepper", ".values");
  const at42 = await page.board();
  await page.type(Key.ARROW_RIGHT);
  await page.see("Move 43 of");
  await page.press("Previous");
  await page.see("Move 42 of");
  assert.equal(await page.board(), at42);
  await page.goto(`file://${folder}/two.html`);
  const [, move] = /first differ at move (\d+)/.exec(await page.text(".answer"));
  await page.see(`Move ${move} of`);
  await page.look("versus");
  const height = () =>
    document.querySelector(".values").getBoundingClientRect().bottom -
    document.querySelector(".stepper").getBoundingClientRect().top;
  assert.ok(!page.isPhone || (await page.run(height)) <= 720);
});

inEveryBrowser("a review leads from a mistake to its game", async (page) => {
  await page.goto(`file://${folder}/review.html`);
  await page.see(/fair-d1s7 loses .* points a move/);
  await page.press(await page.text(".mistake h3 a"));
  await page.see(`Move ${worst.move} of`);
  assert.equal(await page.board(".viewer"), worst.board);
  await page.look("offline-review");
});

inEveryBrowser("each report begins with its answer", async (page) => {
  const answers = {
    "runs/screen/report": /best (beats|loses to) fair|not tell best from fair/,
    "runs/tables/report": /^Use best.d7t/,
    both: /^runs.tables has the greatest lead/,
  };
  for (const [file, answer] of Object.entries(answers)) {
    await page.goto(`file://${folder}/${file}.html`);
    assert.match(await page.text(".answer"), answer);
    await page.look(file.replaceAll("/", "-"));
  }
});

inEveryBrowser("a study is shown running, dead, resumed and paused", async (page) => {
  const server = await serve("--policy lowest --runs runs");
  await page.goto(server.url + server.runsPath);
  await page.see("more/half");
  const line = `screen study.toml --threads 1 --out runs/${page.name}`;
  const seeState = (state) =>
    page.see(
      RegExp(`^${page.name}\\s+${state}[^]*Model young ${state}\\s+Screen\\s+waiting`),
      ".summary",
    );
  let study = start(line);
  await seeState("running");
  study.kill("SIGKILL");
  await seeState("dead");
  await page.see(`&& drop7 ${line}`, "code");
  await page.look("runs");
  study = start(line);
  await seeState("running");
  study.kill();
  await seeState("paused");
  const names = await page.texts(".summary h2 a");
  assert.deepEqual(names, names.toSorted());
});

inEveryBrowser("runs are compared, and followed down to a worst move", async (page) => {
  const server = await serve("--runs runs");
  await page.goto(server.url + server.runsPath);
  await page.press("Compare tables");
  await page.press("Compare more/half");
  await page.reload();
  await page.see(/tables.*more.half/s, "figcaption");
  await page.look("compared");
  await server.kill();
  await page.see("The server does not answer");
  await server.start();
  await page.goto(server.url + server.runsPath);
  await page.press("screen");
  await page.see("Rates and cost");
  await page.look("run");
  await page.press("Worst moves of fair");
  const position = await page.board(".mistake");
  await page.press("Analyse", { within: ".mistake" });
  await page.see("Click a value for its line");
  assert.equal(await page.board(), position);
});
