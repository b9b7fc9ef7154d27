// What some policies think of each column, side by side.

import { COLUMNS, type Values } from "../board/film";
import { button, type Child, commas, h, set, table } from "../dom";

export interface Opinion {
  policy: string;
  values: Values;
  column?: number; // its choice, if that is known
  errors?: Values;
  onPick?: (column: number) => void;
}

function cell({ policy, values, column: chosen, errors, onPick }: Opinion, column: number): Child {
  const value = values[column];
  if (value === null) return column === chosen ? h("b", "", "its choice") : "–";
  const best = Math.max(...values.map((each) => each ?? Number.NEGATIVE_INFINITY));
  const isFirst = column === (chosen ?? values.indexOf(best));
  const error = errors?.[column] ? ` ± ${commas(errors[column])}` : "";
  const text = isFirst
    ? `★ ${commas(value)}`
    : `${value > best - 0.5 ? "" : "−"}${commas(best - value)}${error}`;
  const element = onPick ? button(text, () => onPick(column), "value") : h("span", "value", text);
  element.classList.toggle("first", isFirst);
  // A loss of one rise's points leaves half of the bar.
  element.style.setProperty("--share", String(17_000 / (17_000 + best - value)));
  return set(element, { title: `${policy} values column ${column} at ${commas(value)}` });
}

export function valueTable(opinions: Opinion[], played?: number): HTMLElement {
  const element = table(`l${"r".repeat(opinions.length)}`, [
    ["Column", ...opinions.map(({ policy }) => policy)],
    ...COLUMNS.map((column) => [
      column === played ? h("b", "", `${column} played`) : String(column),
      ...opinions.map((opinion) => cell(opinion, column)),
    ]),
  ]);
  element.classList.add("values");
  return element;
}

export const VALUES_NOTE =
  "★ is the policy's own choice, in its own points. The rest are so far behind that.";
