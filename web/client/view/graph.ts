// Curves that fill any width, in the style of base/pages/chart.cpp.

import { h, set } from "../dom";

export type Point = [x: number, y: number];

export interface Curve {
  name: string;
  points: Point[];
}

const DASHES = ["", "7 4", "2 3", "9 3 2 3"];

function svg(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

function short(number: number): string {
  return number
    .toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 })
    .replace("K", "k");
}

/** A few round numbers within the range. */
function ticks(least: number, most: number, count: number): number[] {
  const rough = Math.max((most - least) / count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(least / step);
  return Array.from(
    { length: Math.floor(most / step) - first + 1 },
    (_, i) => (first + i) * step + 0,
  );
}

export class Graph {
  readonly element: HTMLElement;
  private readonly plot: Element;
  private readonly cursor: Element;
  private readonly across: (x: number) => string;
  private readonly down: (y: number) => number;

  constructor(caption: string, curves: Curve[], height = 150, onPick?: (x: number) => void) {
    const points = curves.flatMap((curve) => curve.points);
    const right = Math.max(1, ...points.map(([x]) => x));
    const low = Math.min(0, ...points.map(([, y]) => y));
    const high = Math.max(low + 1, ...points.map(([, y]) => y));
    const floor = height - 20;
    this.across = (x) => `${(100 * x) / right}%`;
    this.down = (y) => floor - ((floor - 8) * (y - low)) / (high - low);

    const line = (list: Point[], i: number) =>
      svg("polyline", {
        class: `line s${i % 8}`,
        "stroke-dasharray": DASHES[i % 4],
        points: list.map(([x, y]) => `${x},${this.down(y)}`).join(" "),
      });
    this.cursor = svg("line", { class: "cursor", y1: 0, y2: floor });
    this.plot = svg(
      "svg",
      { class: "chart", height, role: "img", "aria-label": caption },
      ...ticks(low, high, 4).flatMap((y) => [
        svg("line", { class: "grid", x2: "100%", y1: this.down(y), y2: this.down(y) }),
        svg("text", { x: -8, y: this.down(y) + 4, "text-anchor": "end" }, short(y)),
      ]),
      ...ticks(0, right, 6).map((x) =>
        svg("text", { x: this.across(x), y: height - 3, "text-anchor": "middle" }, short(x)),
      ),
      svg(
        "svg",
        { viewBox: `0 0 ${right} ${height}`, preserveAspectRatio: "none" },
        ...curves.map((curve, i) => line(curve.points, i)),
      ),
    );
    const key = ({ name }: Curve, i: number) => {
      const dash = svg("line", {
        class: `line s${i % 8}`,
        "stroke-dasharray": DASHES[i % 4],
        x2: 22,
        y1: 5,
        y2: 5,
      });
      return h("span", "", svg("svg", { width: 22, height: 10 }, dash), name);
    };
    const keys = curves.length > 1 ? curves.map(key) : [];
    this.element = h(
      "figure",
      "graph",
      h("figcaption", "", h("b", "", caption), ...keys),
      this.plot,
    );
    if (!onPick) return;
    this.plot.append(this.cursor);
    this.element.classList.add("pickable");
    this.element.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.plot.getBoundingClientRect();
      onPick(Math.round((right * (clientX - left)) / width));
    });
  }

  point(x: number): void {
    set(this.cursor, { x1: this.across(x), x2: this.across(x) });
  }

  dot([x, y]: Point, title: string, pick: () => void): void {
    const dot = svg(
      "circle",
      { class: "dot", cx: this.across(x), cy: this.down(y), r: 6 },
      svg("title", {}, title),
    );
    dot.addEventListener("click", (event) => {
      event.stopPropagation();
      pick();
    });
    this.plot.append(dot);
  }
}
