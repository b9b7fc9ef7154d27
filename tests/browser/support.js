// A server of our own on the loopback address, and Chromium in each of four guises. With
// DROP7_PICTURES=DIR, the tests leave a picture of each page there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const PROGRAM = resolve(process.env.DROP7_BIN ?? "build/bin", "drop7");
export const folder = mkdtempSync(join(tmpdir(), "drop7-browser-"));
const options = { cwd: folder, env: { HOME: folder, PATH: process.env.PATH } };
const children = [];
let browser;

export const drop7 = (...words) =>
  execFileSync(
    PROGRAM,
    words.flatMap((each) => each.split(" ")),
    { ...options, encoding: "utf8", stdio: "pipe" },
  );

export function start(line) {
  children.push(
    spawn(PROGRAM, line.split(" "), { ...options, stdio: ["ignore", "pipe", "ignore"] }),
  );
  return children.at(-1);
}

export async function serve(line, port = 0) {
  const child = start(`serve --port ${port} ${line}`);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const url = (await lines.next()).value;
  const runsUrl = line.includes("--runs") && (await lines.next()).value;
  const restart = async () => {
    child.kill("SIGKILL");
    await once(child, "exit");
    return serve(line, new URL(url).port);
  };
  return { url, runsUrl, restart };
}

before(async () => {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], {
    encoding: "utf8",
  }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

after(async () => {
  await browser.close();
  for (const child of children) child.kill("SIGKILL");
  rmSync(folder, { recursive: true, maxRetries: 5 });
});

const WIDE = { viewport: { width: 1280, height: 800 } };
const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
const GUISES = {
  "wide-light": { ...WIDE, colorScheme: "light" },
  "wide-dark": { ...WIDE, colorScheme: "dark", reducedMotion: "reduce" },
  "phone-light": { ...PHONE, colorScheme: "light", reducedMotion: "reduce" },
  "phone-dark": { ...PHONE, colorScheme: "dark" },
};

/** Runs `steps` as a new player in each guise. An error in the console fails it. */
export function inEveryGuise(name, steps) {
  for (const [guise, settings] of Object.entries(GUISES)) {
    test(`${name}, ${guise}`, async () => {
      const context = await browser.newContext(settings);
      const page = await context.newPage();
      page.setDefaultTimeout(Number(process.env.DROP7_PATIENCE_MS ?? 30000));
      const errors = [];
      page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      page.on("pageerror", (error) => errors.push(error.message));
      page.on(
        "request",
        (request) =>
          /^(file:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || errors.push(request.url()),
      );
      const tools = {
        guise,
        isStill: settings.reducedMotion === "reduce",
        see: (text) => page.getByText(text).first().waitFor(),
        press: (label, role = "button") =>
          page
            .getByRole(role, { name: label, exact: true })
            .first()
            [settings.hasTouch ? "tap" : "click"](),
        board: () => page.locator(".board").first().getAttribute("data-board"),
        // Nothing may lie off the edge, not even within something that scrolls.
        async look(picture) {
          const outside = await page.evaluate(
            (width) =>
              [...document.querySelectorAll("body *:not(svg *)")]
                .filter((it) => it.getBoundingClientRect().right > width + 1)
                .map((it) => it.outerHTML.slice(0, 80)),
            settings.viewport.width,
          );
          if (process.env.DROP7_PICTURES)
            await page.screenshot({
              path: `${process.env.DROP7_PICTURES}/${picture}-${guise}.png`,
              fullPage: true,
            });
          assert.equal(outside[0], undefined, picture);
        },
      };
      try {
        await steps(page, tools);
      } finally {
        await context.close();
      }
      assert.deepEqual(errors, []);
    });
  }
}

/** Drops discs at the left, by keys, until the review opens. */
export async function loseQuickly(page) {
  for (let tries = 0; !page.url().includes("/game?"); tries++) {
    assert.ok(tries < 2000, "the game does not end");
    const board = await page
      .evaluate(() => document.querySelector(".board")?.dataset.board)
      .catch(() => "");
    await page.keyboard.press(String(Math.max(board?.indexOf("0") ?? 0, 0) % 7));
    await page.waitForTimeout(30);
  }
}
