// Elements and numbers. A string that goes through these stays text.

export type Child = Node | string | false | null | undefined;

function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => Boolean(child));
}

/** An element with those classes. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  classes = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...present(children));
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...present(children));
}

export function set<E extends Element>(element: E, attributes: Record<string, string | number>): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** The elements of HTML that our own program wrote, and in which it has escaped all text. */
export function markup(html = ""): HTMLElement[] {
  return [...new DOMParser().parseFromString(html, "text/html").body.children] as HTMLElement[];
}

export function button(
  label: string,
  act: (event: MouseEvent) => unknown,
  classes = "",
): HTMLButtonElement {
  const element = h("button", classes, label);
  element.addEventListener("click", act);
  // After a click the keys go to the page, and not to this button or to what had the focus before.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    (document.activeElement as HTMLElement | null)?.blur();
  });
  return element;
}

export function link(label: Child, href: string, classes = ""): HTMLAnchorElement {
  return set(h("a", classes, label), { href });
}

export const div = (...children: Child[]): HTMLElement => h("div", "", ...children);
export const note = (text: string): HTMLElement => h("p", "note", text);
/** A row of buttons, links and fields. */
export const actions = (...children: Child[]): HTMLElement => h("div", "actions", ...children);

/** Each option is its value and its label, or one text that is both. */
export function choice(label: string, options: (string | string[])[]): [Node, HTMLSelectElement] {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const select = h("select", "", ...pairs.map(([value, text]) => new Option(text, value)));
  return [h("label", "", label, select), select];
}

export function section(heading: string, remark: string, ...body: Child[]): HTMLElement {
  return h("section", "", h("h2", "", heading), remark && note(remark), ...body);
}

export function tiles(...facts: [string, string][]): HTMLElement {
  const tile = ([name, value]: [string, string]) =>
    h("div", "", h("dt", "", name), h("dd", "", value));
  return h("dl", "tiles", ...facts.map(tile));
}

/** The first row holds the headings. `alignment` has an l or an r for each column. */
export function table(alignment: string, rows: Child[][]): HTMLElement {
  const row = (cells: Child[], index: number) =>
    h("tr", "", ...cells.map((cell, i) => h(index === 0 ? "th" : "td", alignment[i], cell)));
  return h("div", "scroll", h("table", "", ...rows.map(row)));
}

export const commas = (number: number): string => (Math.round(number) || 0).toLocaleString("en-US");
export const signed = (number: number): string =>
  (Math.round(number) < 0 ? "−" : "+") + commas(Math.abs(number));
export const counted = (count: number, noun: string): string =>
  `${commas(count)} ${noun}${count === 1 ? "" : "s"}`;
export const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
