// What a person does in a browser's tab, and sees there. With DROP7_PICTURES=DIR, the tests leave
// pictures of the pages in that folder.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { Key } from "selenium-webdriver";
import { Command, Name } from "selenium-webdriver/lib/command.js";

export { Key };

const PATIENCE_MS = Number(process.env.DROP7_PATIENCE_MS ?? 60_000);

/** In the page: the middle of the button, link or field that has this name, once it is in sight. */
function spotOf(name, within) {
  const all = document.querySelectorAll(`${within} :is(button:enabled,a,summary,input)`);
  const found = [...all].find(
    (it) => (it.getAttribute("aria-label") ?? (it.labels?.[0] ?? it).textContent) === name,
  );
  window.aimed = found;
  found?.scrollIntoView({ block: "nearest" });
  const box = found?.getClientRects()[0];
  return box && { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
}

/** In the page: notes how the next click lands, and keeps it from all but what `spotOf` found. */
function guardClick() {
  window.landing = "awaited";
  const check = (event) => {
    window.landing = window.aimed?.contains(event.target) ? "hit" : "missed";
    if (window.landing === "hit") return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", check, { capture: true, once: true });
}

export class Page {
  constructor(driver, { name, isPhone = false, isStill = false }) {
    Object.assign(this, { driver, name, isPhone, isStill });
  }

  run(script, ...values) {
    return this.driver.executeScript(script, ...values);
  }

  /** Returns the first true answer. A page that is loading may give none. */
  async until(ask, wanted = ask) {
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(30)) {
      const answer = await ask().catch(() => undefined);
      if (answer) return answer;
    }
    assert.fail(`no ${wanted} at ${await this.url()}:\n${await this.text("body")}`);
  }

  goto = (url) => this.driver.get(url);
  reload = () => this.driver.navigate().refresh();
  url = () => this.driver.getCurrentUrl();
  texts = (selector) =>
    // biome-ignore lint/performance/useDomNodeTextContent: only what is rendered counts
    this.run((it) => [...document.querySelectorAll(it)].map((e) => e.innerText), selector);
  text = async (selector) => (await this.texts(selector))[0];
  wait = (selector) => this.until(async () => (await this.texts(selector)).length, selector);
  board = (within = "") =>
    this.until(() =>
      this.run((it) => document.querySelector(`${it} .board`).dataset.board, within),
    );

  see(words, selector = "body") {
    const has = (text) => (words instanceof RegExp ? words.test(text) : text.includes(words));
    return this.until(async () => (await this.texts(selector)).some(has), words);
  }

  perform(source) {
    return this.driver.execute(new Command(Name.ACTIONS).setParameter("actions", [source]));
  }

  /** Taps or clicks one spot, once for each gap. */
  tapAt(spot, gaps = [0]) {
    const pointerType = this.isPhone ? "touch" : "mouse";
    const actions = gaps.flatMap((duration) => [
      { type: "pause", duration },
      { type: "pointerMove", ...spot, duration: 0 },
      { type: "pointerDown", button: 0 },
      { type: "pointerUp", button: 0 },
    ]);
    return this.perform({ type: "pointer", id: pointerType, parameters: { pointerType }, actions });
  }

  spot = (name, within = "") => this.until(() => this.run(spotOf, name, within), name);

  /**
   * Never so soon on the last spot that it would be a double tap. The page may move between the
   * aim and the click, so a lone click that misses does nothing and is made again.
   */
  async press(name, { within = "", gaps } = {}) {
    for (let tries = 0; tries < 5; tries++) {
      const spot = await this.spot(name, within);
      const { last } = this;
      if (last && Math.hypot(spot.x - last.x, spot.y - last.y) < 30) await pause(600);
      this.last = spot;
      if (gaps) return this.tapAt(spot, gaps);
      await this.run(guardClick);
      await this.tapAt(spot);
      // A click that leads to another page leaves no note.
      const landing = () => this.run(() => window.landing ?? "hit");
      await this.until(async () => (await landing()) !== "awaited", `click on ${name}`);
      if ((await this.until(landing)) === "hit") return;
    }
    assert.fail(`something covers ${name} at ${await this.url()}`);
  }

  type(keys, gap = 0) {
    const actions = [...keys].flatMap((value) => [
      { type: "keyDown", value },
      { type: "keyUp", value },
      { type: "pause", duration: gap },
    ]);
    return this.perform({ type: "key", id: "keys", actions });
  }

  /** WebDriver's keys do not repeat, so these events stand for a key that is held. */
  hold(key, times) {
    return this.driver.executeAsyncScript(
      async (held, count, done) => {
        for (let i = 0; i < count; i++) {
          const init = { key: held, repeat: i > 0, bubbles: true };
          document.activeElement.dispatchEvent(new KeyboardEvent("keydown", init));
          await new Promise((resolve) => setTimeout(resolve, 30));
        }
        done();
      },
      key,
      times,
    );
  }

  /** Leaves the focus on the list, as a person's choice does. */
  choose(label, value) {
    const choose = (name, chosen) => {
      const select = [...document.querySelectorAll("select")].find(
        (it) => it.labels[0].firstChild.data === name,
      );
      select.focus();
      select.value = chosen;
      return select.dispatchEvent(new Event("change"));
    };
    return this.until(() => this.run(choose, label, value), label);
  }

  /** Until nothing waits in the page's queue. */
  settle = () => this.wait(".waiting[hidden]");

  /** The server's answer to the page's player. */
  ask(path, body = null) {
    const ask = (url, data, done) =>
      fetch(`api/${url}`, data && { method: "POST", body: JSON.stringify(data) })
        .then((response) => response.json())
        .then(done);
    return this.driver.executeAsyncScript(ask, path, body);
  }

  /** Nothing may lie off the edge. On a phone, `together` must all be on the first screen. */
  async look(picture, ...together) {
    // WebKitGTK's driver can hang at a picture.
    if (process.env.DROP7_PICTURES && this.name !== "webkit")
      writeFileSync(
        `${process.env.DROP7_PICTURES}/${picture}-${this.name}.png`,
        await this.driver.takeScreenshot(),
        "base64",
      );
    const outside = await this.run(
      (width) =>
        [...document.querySelectorAll("body *:not(svg *)")]
          .filter((it) => it.getBoundingClientRect().right > (width || innerWidth) + 1)
          .map((it) => it.outerHTML.slice(0, 80)),
      this.isPhone && 390,
    );
    assert.equal(outside[0], undefined, picture);
    for (const selector of this.isPhone ? together : []) {
      const bottom = await this.run(
        (it) => document.querySelector(it).getBoundingClientRect().bottom + scrollY,
        selector,
      );
      assert.ok(bottom <= 720, `${picture}: ${selector} ends at ${bottom}`);
    }
  }

  /** Drops discs at the left, by keys, until the review opens. */
  async loseQuickly() {
    while (!(await this.text(".hud")).includes("Game over")) {
      await this.type(String((await this.board()).indexOf("0") % 7));
      await this.settle();
    }
    await this.see("You scored");
  }
}
