// Chromium on a desk and on a phone, Firefox and WebKitGTK, each behind its WebDriver program.
// DROP7_BROWSERS=firefox,webkit runs only those.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { after, test } from "node:test";
import { Builder } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { Page } from "./page.js";
import { endAll, folder, pageErrors } from "./program.js";

const onPath = (name) =>
  execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();

function chromium(flags, more = {}) {
  const args = [
    ..."--headless --disable-gpu --disable-quic --disable-background-networking".split(" "),
    ..."--disable-component-update --disable-sync --window-size=1280,900".split(" "),
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
    ...flags,
  ];
  return {
    browserName: "chrome",
    "goog:chromeOptions": { binary: onPath("chromium"), args, ...more },
  };
}

const BROWSERS = {
  chromium: { program: ["chromedriver"], capabilities: () => chromium([]) },
  phone: {
    program: ["chromedriver"],
    isPhone: true,
    capabilities: () =>
      chromium(["--force-dark-mode"], {
        mobileEmulation: { deviceMetrics: { width: 390, height: 720, pixelRatio: 1, touch: true } },
      }),
  },
  firefox: {
    program: ["geckodriver"],
    isStill: true,
    capabilities: () => ({
      browserName: "firefox",
      "moz:firefoxOptions": {
        binary: onPath("firefox-esr"),
        args: ["--headless", "--width=1280", "--height=900"],
        prefs: { "ui.prefersReducedMotion": 1, "ui.systemUsesDarkTheme": 1 },
      },
    }),
  },
  webkit: {
    program: ["xvfb-run", "-a", "-s", "-screen 0 1280x900x24", "WebKitWebDriver"],
    capabilities: () => ({ browserName: "MiniBrowser" }),
  },
};

const opened = new Map();

async function open(name) {
  const [program, ...words] = BROWSERS[name].program;
  const port = await findFreePort();
  const child = spawn(program, [...words, `--port=${port}`], {
    env: { HOME: folder, PATH: process.env.PATH, WEBKIT_DISABLE_COMPOSITING_MODE: "1" },
    stdio: "ignore",
    detached: true,
  });
  const session = { child };
  opened.set(name, session);
  const url = `http://127.0.0.1:${port}`;
  await waitForServer(url, 60_000);
  session.driver = await new Builder()
    .usingServer(url)
    .withCapabilities(BROWSERS[name].capabilities())
    .build();
}

after(async () => {
  for (const { driver, child } of opened.values()) {
    await driver?.quit();
    process.kill(-child.pid);
  }
});

/** Runs `steps` in each browser. An error in a page's script fails it. */
export function inEveryBrowser(title, steps) {
  for (const name of process.env.DROP7_BROWSERS?.split(",") ?? Object.keys(BROWSERS)) {
    test(`${title}, in ${name}`, { timeout: 300_000 }, async () => {
      if (!opened.has(name)) await open(name);
      const { driver } = opened.get(name);
      try {
        await steps(new Page(driver, { name, ...BROWSERS[name] }));
      } finally {
        await driver.get("about:blank");
        endAll();
      }
      assert.deepEqual(pageErrors.splice(0), []);
    });
  }
}
