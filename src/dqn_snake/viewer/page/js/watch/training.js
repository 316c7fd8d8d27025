// A run's curves, and the slider over its snapshots. Both follow a run that is still training.
import { recall, remember } from "../address.js";
import { byId, setText } from "../dom.js";
import { compact, onLanguage, text } from "../text/language.js";
import { showCurves } from "./curves.js";

const POLL_MILLISECONDS = 1500;

export class Training {
  /** The moves trained of the chosen snapshot, or null for the latest weights. */
  snapshot = Number(recall("snapshot")) || null;
  #connection;
  #onChoice;
  #onProgress;
  #progress = { training: false, snapshots: [], curves: {} };

  /** `onChoice()` follows a choice of other weights, and `onProgress(resumed)` each report. */
  constructor(connection, onChoice, onProgress) {
    this.#connection = connection;
    this.#onChoice = onChoice;
    this.#onProgress = onProgress;
    byId("snapshot").addEventListener("input", ({ target }) => {
      this.#choose(this.#progress.snapshots[target.valueAsNumber]?.moves ?? null);
    });
    byId("use-latest").addEventListener("click", () => this.#choose(null));
    onLanguage(() => this.#render());
  }

  /** Whether the weights on the board are still changing. */
  get live() {
    const onBoard = this.snapshot === null && !byId("training").hidden;
    return this.#progress.training && onBoard && !this.#connection.closed;
  }

  /** Goes on after training ends, since a run can be resumed. */
  async follow() {
    try {
      this.#take(await this.#connection.ask("progress"));
    } finally {
      if (!this.#connection.closed) setTimeout(() => this.follow(), POLL_MILLISECONDS);
    }
  }

  /** The server plays the latest weights in place of a snapshot that has gone. */
  showOpening({ of_run, snapshot }) {
    byId("training").hidden = !of_run;
    if (of_run && snapshot === null && !this.#chosenIn(this.#progress)) this.snapshot = null;
    remember({ snapshot: this.snapshot });
    this.#render();
  }

  /** Names the weights behind a thought. While `catchingUp`, the next moves use the latest. */
  showWeights(thought, catchingUp) {
    const outdated = thought?.edition < this.#progress.edition && !catchingUp;
    const latest = outdated || this.#connection.closed ? "earlierWeights" : "latestWeights";
    const key = thought?.edition === null ? "snapshotWeights" : latest;
    setText(byId("weights"), thought ? text(key, { moves: compact(thought.moves_trained) }) : "");
    byId("snapshot").setAttribute("aria-valuetext", byId("weights").textContent);
    byId("use-latest").hidden = !outdated || key === "snapshotWeights";
  }

  #choose(snapshot) {
    this.snapshot = snapshot;
    this.#render();
    this.#onChoice();
  }

  #chosenIn({ snapshots }) {
    return snapshots.find(({ moves }) => moves === this.snapshot);
  }

  #take(progress) {
    const before = this.#progress;
    this.#progress = progress;
    this.#render();
    if (before.edition === undefined) return;
    const replaced = this.#chosenIn(before)?.stamp !== this.#chosenIn(progress)?.stamp;
    const resumed = !before.training && (progress.training || progress.edition !== before.edition);
    if (replaced) this.#choose(null);
    else this.#onProgress(resumed && this.snapshot === null && !byId("training").hidden);
  }

  #render() {
    const { training, snapshots, curves, skipped_rows } = this.#progress;
    const slider = byId("snapshot");
    byId("live").hidden = !training || byId("training").hidden || this.#connection.closed;
    slider.hidden = byId("snapshot-hint").hidden = snapshots.length === 0;
    slider.max = snapshots.length;
    const chosen = snapshots.indexOf(this.#chosenIn(this.#progress));
    slider.value = chosen < 0 ? snapshots.length : chosen;
    setText(byId("skipped"), skipped_rows ? text("skippedRows", { count: skipped_rows }) : "");
    showCurves(curves, this.snapshot);
  }
}
