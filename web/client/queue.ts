// A page's one queue of input. Its actions run in order, each after the server has answered the last.

import { say, sentence } from "./api";
import { h, set } from "./dom";

/** Input that comes this soon after the last is of the same burst, and is not yet a reaction. */
const BURST_MS = 300;

interface Action {
  label: string;
  act: () => unknown;
  meantFor?: string;
}

export class Queue {
  private actions: Action[] = [];
  private ignoresUntil = 0;
  private readonly notice = set(h("p", "waiting"), { role: "status", hidden: "" });

  /** `position` names the page's present position. `catchUp` reads the state again after a failure. */
  constructor(
    private readonly position: () => string,
    private readonly catchUp?: () => Promise<unknown>,
  ) {
    document.body.append(this.notice);
  }

  /** A typed action is meant for the position that the actions before it lead to. */
  typed(label: string, act: () => unknown): void {
    this.add({ label, act });
  }

  /** A tap is meant for the position that is shown, and does nothing in any other. */
  tapped(label: string, act: () => unknown): void {
    this.add({ label, act, meantFor: this.position() });
  }

  private add(action: Action): void {
    if (Date.now() < this.ignoresUntil) {
      this.ignoresUntil = Date.now() + BURST_MS;
      return;
    }
    if (this.actions.push(action) === 1) this.run();
    this.draw();
  }

  private async run(): Promise<void> {
    while (this.actions.length > 0) {
      const { act, meantFor } = this.actions[0];
      try {
        if (meantFor === undefined || meantFor === this.position()) await act();
        this.actions.shift();
      } catch (error) {
        await this.fail(error);
      }
      this.draw();
    }
  }

  /** Whatever waits was meant for a position that will not come, so it is dropped. */
  private async fail(error: unknown): Promise<void> {
    say(sentence(error));
    const before = this.position();
    await this.catchUp?.().catch(() => undefined);
    if (this.position() !== before) this.ignoresUntil = Date.now() + BURST_MS;
    if (this.actions.length > 1) say(`${sentence(error)} What you entered after it was dropped.`);
    this.actions = [];
  }

  private draw(): void {
    this.notice.hidden = this.actions.length === 0;
    this.notice.textContent = `Waiting: ${this.actions.map(({ label }) => label).join(" ")}`;
  }
}
