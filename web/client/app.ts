// The script of `drop7 serve`. Each address is a page of its own, which is loaded afresh.

import { ask, type Player, sentence } from "./api";
import { fill, h, link, section, set } from "./dom";
import { watchTaps } from "./input";
import { analysePage } from "./pages/analyse";
import { gamePage } from "./pages/game";
import { globalPage } from "./pages/global";
import { learnPage } from "./pages/learn";
import { playPage } from "./pages/play";
import { rulesPage } from "./pages/rules";
import { runsPage } from "./pages/runs";
import "./app.css";

type Page = (main: HTMLElement, player: Player) => Promise<void>;

const PAGES: Record<string, [title: string, show: Page]> = {
  "": ["Play", playPage],
  analyse: ["Analyse", analysePage],
  learn: ["Learn", learnPage],
  global: ["Global", globalPage],
  runs: ["Runs", runsPage],
  rules: ["Rules", rulesPage],
  game: ["Game", gamePage],
};

async function start(): Promise<void> {
  const here = location.pathname.split("/").pop() ?? "";
  const [title, show] = PAGES[here];
  const nav = h("nav");
  const main = h("main");
  document.title = `${title} · Drop7`;
  document.body.append(h("header", "top", h("b", "brand", "Drop", h("i", "", "7")), nav), main);
  try {
    const player = await ask<Player>("player");
    const tabs = Object.keys(PAGES).filter(
      (path) => path !== "game" && (path !== "runs" || player.has_runs),
    );
    const tab = (path: string) =>
      set(link(PAGES[path][0], path || "./"), { "aria-current": path === here ? "page" : "false" });
    fill(nav, ...tabs.map(tab));
    await show(main, player);
  } catch (error) {
    fill(main, section("This cannot be shown", sentence(error)));
  }
}

watchTaps();
// A page that Back brings out of the browser's memory would show a game as it once stood.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
start();
