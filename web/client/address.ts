// A page's address, which holds its state, so that a reload or a link shows the same thing.

export type Query = Record<string, string | number>;

export function address(path: string, query: Query = {}): string {
  const text = new URLSearchParams(
    Object.entries(query).map(([key, value]) => [key, String(value)]),
  );
  return Object.keys(query).length > 0 ? `${path}?${text}` : path;
}

export const parameter = (name: string): string | null =>
  new URLSearchParams(location.search).get(name);

// Safari allows 100 changes of address in 10 seconds, or in 30 if it is older. So a burst of them
// is written at once, and after that only the latest, twice a second.
const BURST = 30;
const GAP_MS = 500;
let paidUntil = 0;
let unwritten: string | undefined;
let timer: number | undefined;

function write(): void {
  clearTimeout(timer);
  if (unwritten === undefined) return;
  paidUntil = Math.max(paidUntil, performance.now()) + GAP_MS;
  history.replaceState(null, "", unwritten);
  unwritten = undefined;
}

/** Makes this the page's address, with no new step in the browser's history. */
export function keepAddress(text: string): void {
  clearTimeout(timer);
  unwritten = text;
  const wait = paidUntil - performance.now() - BURST * GAP_MS;
  if (wait <= 0) write();
  else timer = setTimeout(write, wait);
}

/** Begins a new step in the browser's history, so that Back returns to the present state. */
export function pushAddress(): void {
  write();
  history.pushState(null, "");
}

addEventListener("beforeunload", write);
addEventListener("popstate", () => {
  unwritten = undefined;
});

/** The move in an address like #m42 or #g2m42, from 0, and its game. */
export function addressedMove(): { game: number; at: number } | undefined {
  const found = /^#(?:g(\d+))?m(\d+)$/.exec(location.hash);
  return found ? { game: Number(found[1] ?? 1) - 1, at: Number(found[2]) - 1 } : undefined;
}

/** Calls `open` when the address names another move, or a link to the present one is followed. */
export function onAddressedMove(open: (game: number, at: number) => void): void {
  const follow = () => {
    const move = addressedMove();
    if (move) open(move.game, move.at);
  };
  addEventListener("hashchange", follow);
  addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement && target.href === location.href) follow();
  });
}
