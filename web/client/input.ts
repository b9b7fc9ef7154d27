// Keys and taps, less those that nobody meant: a key that is held, and the second half of a double tap.

const DOUBLE_TAP_MS = 400;
const SAME_SPOT_PX = 24;
/** Nobody can choose a move this soon after first seeing the board. */
const FIRST_LOOK_MS = 500;

interface Tap {
  time: number;
  x: number;
  y: number;
}

// The last tap is kept for the tab, since a double tap can span two pages.
function lastTap(): Tap | null {
  return JSON.parse(sessionStorage.getItem("tap") ?? "null");
}

let screenSince = 0;
const repeats = new WeakSet<Event>();

/** Call it when a new board takes the place of something that could be pressed. */
export function noteNewScreen(): void {
  screenSince = Date.now();
}

export const isNewScreen = (): boolean => Date.now() - screenSince < FIRST_LOOK_MS;

/** Whether this click only repeats the one before, or was aimed at the screen before. */
export const isSecondTap = (event: Event): boolean => repeats.has(event);

export function watchTaps(): void {
  const onClick = (event: MouseEvent) => {
    if (event.detail === 0) return; // a key pressed the button
    const tap = { time: Date.now(), x: event.clientX, y: event.clientY };
    const last = lastTap();
    const isAgain =
      last &&
      Math.hypot(tap.x - last.x, tap.y - last.y) < SAME_SPOT_PX &&
      (Math.abs(tap.time - last.time) < DOUBLE_TAP_MS || isNewScreen());
    if (isAgain) repeats.add(event);
    else sessionStorage.setItem("tap", JSON.stringify(tap));
  };
  addEventListener("click", onClick, true);
  // A held Enter would press the button that has the focus again and again.
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
}

/** What each key does. Only the left and right arrows act again while they are held. */
export type Keys = Record<string, () => unknown>;

export function digitKeys(digits: string, act: (digit: number) => unknown): Keys {
  return Object.fromEntries([...digits].map((digit) => [digit, () => act(Number(digit))]));
}

/** Keys that are typed into a field, or that work what has the focus, are left alone. */
export function onKeys(keys: Keys, isActive = () => true): void {
  document.addEventListener("keydown", (event) => {
    const { key } = event;
    const target = event.target as Element;
    const isTaken =
      target.closest("input[type=text]") ||
      (target.closest("select") && !/^(\w|Backspace)$/.test(key)) ||
      (target.closest("a,button,summary,input") && [" ", "Enter"].includes(key));
    const act = keys[key.length === 1 ? key.toLowerCase() : key];
    if (event.ctrlKey || event.metaKey || event.altKey || isTaken || !act || !isActive()) return;
    event.preventDefault();
    if (!event.repeat || key === "ArrowLeft" || key === "ArrowRight") act();
  });
}
