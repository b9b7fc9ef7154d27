import assert from "node:assert/strict";
import { before } from "node:test";
import { drop7, inEveryGuise, loseQuickly, serve } from "./support.js";

let server;
before(async () => {
  drop7("leaderboard add --policy lowest --round gauntlet-02 --db b.db");
  server = await serve("--db b.db --policy value-direct --policy fair-d2s7");
});

inEveryGuise(
  "a game goes from its first move to its review and puzzles",
  async (page, { see, press, board, look }) => {
    await page.goto(server.url);
    await see("after 0 moves");
    await press("Column 2");
    await see("after 1 move");
    const first = await board();
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowDown");
    await see("after 2 moves");
    await press("Undo");
    await see("after 1 move");
    assert.equal(await board(), first);
    await see(/You are (level|.* (ahead|behind))/);
    for (const [i, column] of [..."345012"].entries()) {
      await page.keyboard.press(column);
      await see(`after ${i + 2} moves`);
    }
    await look("play");
    await press("Hint");
    await see("★ is its choice");
    await look("hint");

    const kept = await board();
    await page.goto("about:blank");
    server = await server.restart();
    await page.goto(server.url);
    await see("after 7 moves");
    assert.equal(await board(), kept);

    await loseQuickly(page);
    await see("With 1 hint and 1 undo");
    await see("On the same discs value-direct scored");
    await see("Expected final score");
    const losses = (await page.locator(".mistake h3 .bad").allTextContents()).map((text) =>
      Number(text.replace(/\D/g, "")),
    );
    assert.deepEqual(
      losses,
      losses.toSorted((a, b) => b - a),
    );
    const worst = page.locator(".mistake").first();
    const position = await worst.locator(".board").first().getAttribute("data-board");
    const better = (await worst.locator(".good").textContent()).at(-1);
    await worst.locator("h3 a").click();
    await see("a mistake: column");
    assert.equal(await board(), position);
    await press("Show what follows");
    await worst.locator(`.board:not([data-board="${position}"])`).first().waitFor();
    await look("review");

    await press("Learn", "link");
    await see("You went wrong here");
    assert.equal(await board(), position);
    await see("Over 1 finished game");
    await press(`Column ${better}`);
    await see("In the game you played");
    await look("learn");
    await press("Next puzzle");
    await see(/1 of \d solved|solved all 1/);
  },
);

inEveryGuise(
  "a cascade shows the run that pops each disc",
  async (page, { press, look, isStill }) => {
    await page.goto(`${server.url}rules`);
    await page.locator(".board").first().waitFor();
    await look("rules");
    await page.evaluate(() => {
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
    await press("Show me");
    await page.locator('.board[data-board$="06500008889888"]').waitFor();
    assert.equal(await page.evaluate(() => window.run), "--x: 1; --y: 5; --width: 3; --height: 1;");
    assert.equal(await page.evaluate(() => window.animations === 0), isStill);
    // Numbers are written, and the two covers are drawn differently.
    assert.equal(await page.locator('.disc[data-content="6"]').first().textContent(), "6");
    const pattern = (content) =>
      page
        .locator(`.disc[data-content="${content}"] i`)
        .first()
        .evaluate((it) => getComputedStyle(it).backgroundImage);
    assert.doesNotMatch(await pattern(8), /conic/);
    assert.match(await pattern(9), /conic/);
  },
);

inEveryGuise(
  "the global game ends on the leaderboard",
  async (page, { see, press, look, guise }) => {
    const name = `<img src=x onerror=a()> ${guise}`;
    await page.goto(`${server.url}global`);
    await page.getByLabel("Name").fill(name);
    await look("name");
    await press("Keep it");
    await see("You play as");
    await press("Play: The featured round");
    await see("after 0 moves");
    await see("first attempt");
    assert.equal(await page.getByRole("button", { name: /Hint|Undo/ }).count(), 0);
    // The same columns would be one entry.
    await page.keyboard.press(guise.startsWith("wide") ? "3" : "4");
    await see("after 1 move");
    await page.keyboard.press(guise.endsWith("dark") ? "5" : "6");
    await see("after 2 moves");
    await look("contest");
    await loseQuickly(page);
    await see("It is on the leaderboard");
    await press("Leaderboard", "link");
    await page.locator(".entrant", { hasText: name }).getByText("first attempt").waitFor();
    await page.locator(".entrant", { hasText: "value-direct" }).getByText("policy").waitFor();
    await see("not evidence");
    await look("global");
    await press("lowest", "link");
    await press("Next");
    await see("Move 2 of");
    await look("watch");
  },
);
