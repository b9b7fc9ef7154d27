// What some policies think of each column, side by side.

import { COLUMNS, type Values } from "../board/replay";
import { button, type Child, commas, counted, h, set, signed, table } from "../dom";

export interface Opinion {
  policy: string;
  values: Values;
  column?: number; // its choice, if that is known
  depth?: number;
  errors?: Values;
  onPick?: (column: number) => void;
}

function cell(opinion: Opinion, column: number, played?: number): Child {
  const { policy, values, column: chosen, errors, onPick } = opinion;
  const value = values[column];
  if (value === null) return column === chosen ? h("b", "", "its choice") : "–";
  const best = Math.max(...values.map((each) => each ?? Number.NEGATIVE_INFINITY));
  const isFirst =
    column ===
    (chosen ?? (played !== undefined && values[played] === best ? played : values.indexOf(best)));
  const error = errors?.[column] ? ` ±${commas(errors[column])}` : "";
  const text = commas(value);
  const element = onPick ? button(text, () => onPick(column), "value") : h("span", "value", text);
  const behind = best - value < 0.5 ? "level" : signed(value - best);
  element.append(h("small", "", isFirst ? "★" : behind + error));
  element.classList.toggle("first", isFirst);
  // A loss of one rise's points leaves half of the bar.
  element.style.setProperty("--share", String(17_000 / (17_000 + best - value)));
  return set(element, { title: `${policy} values column ${column} at ${commas(value)}` });
}

function heading({ policy, depth }: Opinion): Child {
  return h(
    "span",
    "",
    policy,
    depth ? h("small", "", `looked ${counted(depth, "move")} deep`) : "",
  );
}

export function valueTable(opinions: Opinion[], played?: number): HTMLElement {
  const element = table(`l${"r".repeat(opinions.length)}`, [
    ["Column", ...opinions.map(heading)],
    ...COLUMNS.map((column) => [
      column === played ? h("b", "", String(column), h("span", "", " played")) : String(column),
      ...opinions.map((opinion) => cell(opinion, column, played)),
    ]),
  ]);
  // On a phone the cells are laid out in this order, with a row for each opinion.
  for (const each of element.querySelectorAll<HTMLTableCellElement>("th,td"))
    each.style.order = String(each.cellIndex);
  element.classList.add("values");
  element.classList.toggle("stacked", opinions.length > 2);
  return element;
}

export const VALUES_NOTE =
  "Each policy counts in its own points. ★ is its choice, and a small number is how far behind that a column is.";
