// A run's curves, and the slider over its snapshots. Both follow a run that is still training.
import { byId, setText } from "../dom.js";
import { compact, onLanguage, text } from "../text/language.js";
import { showCurves } from "./curves.js";

const POLL_MILLISECONDS = 1500;

export class Training {
  /** The moves trained of the chosen snapshot, or null for the latest weights. */
  snapshot = null;
  #connection;
  #progress = { training: false, snapshots: [], curves: {} };

  constructor(connection, onSnapshot) {
    this.#connection = connection;
    byId("training").hidden = false;
    byId("snapshot").addEventListener("input", ({ target }) => {
      this.snapshot = this.#progress.snapshots[target.valueAsNumber] ?? null;
      this.#render();
      onSnapshot();
    });
    onLanguage(() => this.#render());
  }

  /** Whether the weights on the board are still changing. */
  get live() {
    return this.#progress.training && this.snapshot === null;
  }

  /** Goes on after training ends, since a run can be resumed. */
  async follow() {
    try {
      this.#progress = (await this.#connection.ask("progress")) ?? this.#progress;
      this.#render();
    } finally {
      setTimeout(() => this.follow(), POLL_MILLISECONDS);
    }
  }

  showWeights(movesTrained) {
    if (movesTrained === undefined) return;
    const key = this.snapshot === null ? "latestWeights" : "snapshotWeights";
    setText(byId("weights"), text(key, { moves: compact(movesTrained) }));
    byId("snapshot").setAttribute("aria-valuetext", byId("weights").textContent);
  }

  #render() {
    const { training, snapshots, curves } = this.#progress;
    const slider = byId("snapshot");
    byId("live").hidden = !training;
    slider.hidden = byId("snapshot-hint").hidden = snapshots.length === 0;
    slider.max = snapshots.length;
    slider.value = this.snapshot === null ? snapshots.length : snapshots.indexOf(this.snapshot);
    showCurves(curves, this.snapshot);
  }
}
