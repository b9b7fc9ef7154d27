// Buttons, a slider and keys that go through the moves of a game.

import { button, h, set } from "../dom";
import { onKeys } from "../input";

/** Shows the position after so many moves; with `animate`, by playing the last of them. */
export type Show = (moves: number, animate: boolean) => Promise<unknown> | undefined;

export class Stepper {
  readonly element = h("div", "stepper");
  at = 0;
  private last = 0;
  private playing: object | undefined;
  private readonly label = set(h("b"), { role: "status" });
  private readonly slider = set(h("input"), { type: "range", min: 0, "aria-label": "Move" });
  private readonly toggle = button("Play", () => this.playOrPause(), "toggle");

  /** A page that has a queue of input gives `inTurn`, which puts each of the user's steps in it. */
  constructor(
    private readonly show: Show,
    private readonly inTurn = (_label: string, act: () => void) => act(),
  ) {
    const step = (sign: string, name: string, to: () => number) =>
      set(button(sign, this.stepping(sign, to)), { "aria-label": name, title: name });
    this.slider.addEventListener("input", () => {
      const to = this.slider.valueAsNumber;
      inTurn("step", () => this.go(to, false));
    });
    this.element.append(
      step("«", "First", () => 0),
      step("‹", "Previous", () => this.at - 1),
      this.toggle,
      step("›", "Next", () => this.at + 1),
      step("»", "End", () => this.last),
      this.slider,
      this.label,
    );
  }

  /** Shows nothing. */
  reset(last: number, at: number): void {
    this.last = last;
    this.at = Math.max(0, Math.min(last, at));
    this.slider.max = String(last);
    this.slider.value = String(this.at);
    this.label.textContent =
      last === 0
        ? "No moves yet"
        : this.at === last
          ? `After move ${last}`
          : `Move ${this.at + 1} of ${last}`;
  }

  go(to: number, animate = to === this.at + 1): void {
    this.pause();
    this.step(to, animate);
  }

  takeKeys(isActive = () => true): void {
    const keys = {
      ArrowLeft: this.stepping("‹", () => this.at - 1),
      ArrowRight: this.stepping("›", () => this.at + 1),
      Home: this.stepping("«", () => 0),
      End: this.stepping("»", () => this.last),
      " ": () => this.playOrPause(),
    };
    onKeys(keys, isActive);
  }

  private stepping(label: string, to: () => number) {
    return () => this.inTurn(label, () => this.go(to()));
  }

  async playOrPause(): Promise<void> {
    if (this.playing) return this.pause();
    const playing = {};
    this.playing = playing;
    this.toggle.textContent = "Pause";
    if (this.at === this.last) this.step(0, false);
    while (this.at < this.last) {
      await new Promise((resolve) => setTimeout(resolve, 350));
      if (this.playing !== playing) return;
      await this.step(this.at + 1, true);
    }
    if (this.playing === playing) this.pause();
  }

  pause(): void {
    this.playing = undefined;
    this.toggle.textContent = "Play";
  }

  private step(to: number, animate: boolean) {
    this.reset(this.last, to);
    return this.show(this.at, animate && this.at === to);
  }
}
