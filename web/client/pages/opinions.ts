// The engine's side of the analysis board: values, lines of play and rollouts.

import { ask, guarded, sentence, taskButton } from "../api";
import { COLUMNS, type Position, type Replay } from "../board/replay";
import { actions, button, choice, counted, div, fill, h, section } from "../dom";
import { type Opinion, VALUES_NOTE, valueTable } from "../view/values";
import { Viewer } from "../view/viewer";

interface Rollout {
  policy: string;
  horizon: number;
  leader: number;
  columns: {
    column: number;
    mean: number;
    behind: number;
    behind_standard_error: number | null;
    trials: number;
  }[];
}

function rolloutOpinion({ policy, leader, columns }: Rollout): Opinion {
  const rows = COLUMNS.map((column) => columns.find((row) => row.column === column));
  const lead = rows[leader]?.mean ?? 0;
  return {
    policy: `Rollout by ${policy}`,
    column: leader,
    values: rows.map((row) => (row ? lead - row.behind : null)),
    errors: rows.map((row) => row?.behind_standard_error ?? null),
  };
}

const UNKNOWN = COLUMNS.map(() => null);

export class Opinions {
  readonly element: HTMLElement;
  private readonly values = h("div", "opinions");
  private readonly remark = h("small");
  private readonly line = h("div", "sample");
  private readonly rollButton = taskButton("Roll out", () => this.rollOut());
  private readonly roller: HTMLSelectElement;
  private position: Position | undefined;
  private opinions: Opinion[] = [];
  private asking: Promise<void> = Promise.resolve();

  /** `onBest` gets the first policy's column, once that is known of the position that is shown. */
  constructor(
    private readonly policies: string[],
    private readonly onBest: (column?: number) => void,
  ) {
    const [label, roller] = choice("played on by", [["", "best (quick)"], ...policies]);
    this.roller = roller;
    const values = section(
      "What each column is worth",
      "",
      this.values,
      h("small", "", `${VALUES_NOTE} Click a value for its line of play.`),
      actions(this.rollButton, label),
      this.remark,
    );
    values.classList.add("worth");
    this.element = div(values, this.line);
  }

  /** With nothing, there is no move to think about. */
  show(position: Position | undefined): void {
    if (position && JSON.stringify(position) === JSON.stringify(this.position)) return;
    this.position = position;
    // Each policy has its place before it answers, so that nothing moves under a click.
    this.opinions = this.policies.map((policy) => ({ policy, values: UNKNOWN }));
    this.onBest();
    this.element.hidden = !position;
    fill(this.values, valueTable(this.opinions));
    fill(this.remark);
    fill(this.line);
    // One question at a time, and none about a position that has been left.
    for (const policy of this.policies) {
      this.asking = this.asking.then(async () => {
        if (!position || position !== this.position) return;
        try {
          const opinion = await ask<Opinion>("analysis", { ...position, policy });
          this.add(position, {
            ...opinion,
            onPick: guarded((column) => this.showLine(position, policy, column, 0)),
          });
        } catch (error) {
          if (position === this.position) this.remark.append(`${policy}: ${sentence(error)} `);
        }
      });
    }
  }

  private add(position: Position, opinion: Opinion): void {
    if (position !== this.position) return;
    const at = this.opinions.findIndex(({ policy }) => policy === opinion.policy);
    this.opinions[at < 0 ? this.opinions.length : at] = opinion;
    if (opinion.policy === this.policies[0]) this.onBest(opinion.column);
    fill(this.values, valueTable(this.opinions));
  }

  private async showLine(
    position: Position,
    policy: string,
    column: number,
    draw: number,
  ): Promise<void> {
    const replay = await ask<Replay>("line", { ...position, policy, column, draw });
    if (position !== this.position) return;
    const again = guarded(() => this.showLine(position, policy, column, draw + 1));
    const viewer = new Viewer([replay], {
      more: () => actions(button("Other discs", again)),
    });
    const note = `One way that it could go: ${policy} plays on, with discs and hidden numbers drawn at random.`;
    fill(this.line, section(`After column ${column}`, note, viewer.element));
    viewer.open(0);
    viewer.stepper.playOrPause();
  }

  private async rollOut(): Promise<void> {
    const { position } = this;
    if (!position) return;
    fill(this.remark, "Playing each column out, many times over…");
    const rollout = await ask<Rollout>("rollout", {
      ...position,
      policy: this.roller.value,
    }).finally(() => fill(this.remark));
    if (position !== this.position) return;
    this.add(position, rolloutOpinion(rollout));
    const trials = counted(Math.max(...rollout.columns.map((row) => row.trials)), "time");
    fill(
      this.remark,
      `The rollout played each column up to ${trials}, for ${rollout.horizon} moves, and the judge valued the rest. ± is one standard error.`,
    );
  }
}
