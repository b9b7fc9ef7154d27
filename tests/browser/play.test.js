import assert from "node:assert/strict";
import { inEveryBrowser } from "./support/browsers.js";
import { Key } from "./support/page.js";
import { drop7, serve } from "./support/program.js";

const numberIn = (text) => Number(text.replace(/\D/g, ""));

inEveryBrowser(
  "a game goes from its first move to its result, review and puzzles",
  async (page) => {
    const server = await serve("--policy value-direct --policy fair-d2s7");
    await page.goto(server.url);
    await page.see("after 0 moves");
    await page.press("Column 2");
    await page.see("after 1 move");
    const first = await page.board();
    await page.type(Key.ARROW_RIGHT + Key.ARROW_DOWN);
    await page.see("after 2 moves");
    await page.press("Undo");
    await page.see("after 1 move");
    assert.equal(await page.board(), first);
    await page.type("345012");
    await page.see("after 7 moves");
    await page.see(/value-direct: [\d,]+\. You are (level|.* (ahead|behind))/);
    await page.look("play", ".board", ".versus");
    await page.press("Hint");
    await page.see("★ is its choice");
    await page.look("hint");

    const kept = await page.board();
    await server.kill();
    await page.type("6");
    await page.see("The server does not answer");
    await server.start();
    await page.goto(server.url);
    await page.see("after 7 moves");
    assert.equal(await page.board(), kept);

    await page.loseQuickly();
    await page.see("With 1 hint and 1 undo");
    await page.see("value-direct won by");
    const [own, gap, rivals] = /scored ([\d,]+).*won by ([\d,]+).*scored ([\d,]+)/s
      .exec(await page.text(".answer"))
      .slice(1)
      .map(numberIn);
    assert.equal(own + gap, rivals);
    await page.press("Watch its game");
    await page.see(`value-direct scored ${rivals.toLocaleString("en-US")} points`);
    await page.press("Your game");

    await page.see("Expected final score");
    const losses = (await page.texts(".mistake h3 .bad")).map(numberIn);
    assert.deepEqual(
      losses,
      losses.toSorted((a, b) => b - a),
    );
    const position = await page.board(".mistake");
    const better = (await page.text(".mistake .good")).at(-1);
    await page.press(await page.text(".mistake h3 a"));
    await page.see("a mistake: column");
    assert.equal(await page.board(), position);
    await page.press("Show what follows");
    // A disc that pops alone leaves the board as it was, but both columns cannot do that.
    const played = await page.board(".mistake");
    assert.ok(played !== position || (await page.board(".mistake figure + figure")) !== position);
    await page.look("review");

    const second = await page.board(".mistake:nth-child(2)");
    await page.press("Try again", { within: ".mistake:nth-child(2)" });
    await page.see("You went wrong here");
    assert.equal(await page.board(), second);
    await page.see("Over 1 finished game");
    const skipped = await page.url();
    await page.press("Skip");
    await page.until(async () => (await page.url()) !== skipped);
    await page.press("All your puzzles");
    await page.press(await page.text(".puzzle details button"));
    await page.until(async () => (await page.board()) === position);
    await page.press(`Column ${better}`);
    await page.see("In the game you played");
    await page.look("learn");
    await page.press("Next puzzle");
    await page.see(/1 of \d solved/);
  },
);

inEveryBrowser("a cascade shows the run that pops each disc", async (page) => {
  await page.goto(`${(await serve("--policy lowest")).url}rules`);
  await page.board();
  await page.look("rules");
  await page.run(() => {
    window.animations = 0;
    const { animate } = Element.prototype;
    Element.prototype.animate = function (...values) {
      window.animations++;
      return animate.apply(this, values);
    };
    new MutationObserver(() => {
      window.run ??= document.querySelector(".run")?.style.cssText;
    }).observe(document.body, { childList: true, subtree: true });
  });
  await page.press("Show me");
  await page.wait('.board[data-board$="06500008889888"]:not(.moving)');
  assert.equal(await page.run(() => window.run), "--x: 1; --y: 5; --width: 3; --height: 1;");
  assert.equal(await page.run(() => window.animations === 0), page.isStill);
  // Numbers are written, and the two covers are drawn differently.
  assert.equal((await page.text('.disc[data-content="6"]')).trim(), "6");
  const pattern = (content) =>
    page.run(
      (it) =>
        getComputedStyle(document.querySelector(`.disc[data-content="${it}"] i`)).backgroundImage,
      content,
    );
  assert.doesNotMatch(await pattern(8), /conic/);
  assert.match(await pattern(9), /conic/);
});

inEveryBrowser("the global game ends on the leaderboard", async (page) => {
  const server = await serve("--policy value-direct");
  drop7(`leaderboard add --policy lowest --round gauntlet-02 --db ${server.db}`);
  const name = "<img src=x onerror=a()>";
  await page.goto(`${server.url}global`);
  await page.press("Name");
  await page.driver.switchTo().activeElement().sendKeys(name);
  await page.look("name");
  await page.press("Keep it");
  await page.see("You play as");
  await page.press("Play: The featured round");
  await page.see("first attempt", ".hud");
  assert.doesNotMatch(await page.text(".stage"), /Hint|Undo/);
  await page.look("contest");
  await page.loseQuickly();
  await page.see(/It ranks \d of \d players on gauntlet-02/);
  await page.press("Leaderboard");
  await page.press("Play: The featured round");
  await page.see("later attempt");
  await page.loseQuickly();
  await page.see(`This game repeats an entry by ${name}`);
  await page.press("Leaderboard");
  await page.see(/<img.*first attempt\s*you/s, ".entrant");
  await page.see(/value-direct\s*policy/, ".entrant");
  await page.see("not evidence");
  await page.look("global");
  await page.press("lowest");
  await page.press("Next");
  await page.see("Move 2 of");
  await page.look("watch", ".board", ".stepper");
});
