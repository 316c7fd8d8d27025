// What the network makes of the position on the board: its numbers, its inputs and the overlay.
import { drawChoice, drawSight } from "../board/overlay.js";
import { STEPS } from "../directions.js";
import { byId, setText } from "../dom.js";
import { onLanguage, text } from "../text/language.js";
import { showChoices, showInputs } from "./numbers.js";

const FASTEST_OVERLAY = 30; // moves a second; any faster and it only flickers
const READABLE_MILLISECONDS = 100; // between thoughts, when the game is faster than that

export class Mind {
  #connection;
  #onNews;
  #asked = {};
  #waiting = false;
  #thought = null;
  #drawable = false;

  constructor(connection, onNews) {
    this.#connection = connection;
    this.#onNews = onNews;
    byId("mind").hidden = false;
    byId("overlay").addEventListener("change", onNews);
    byId("inputs").addEventListener("toggle", () => this.#render());
    onLanguage(() => this.#render());
  }

  get movesTrained() {
    return this.#thought?.moves_trained;
  }

  /** Keeps up with the moment shown. A finished game keeps the thought behind its last move. */
  follow(tape, moment, pace) {
    const move = moment.outcome ? moment.move - 1 : moment.move;
    const tooFast = pace > FASTEST_OVERLAY;
    const known = this.#asked.tape === tape && this.#asked.move === move;
    const tooSoon = tooFast && performance.now() - this.#asked.at < READABLE_MILLISECONDS;
    if (!known && !tooSoon && !this.#waiting) this.#think(tape, move);

    const bodyUnmoved = !moment.outcome || tape.crash;
    const wanted = byId("overlay").checked && !tooFast;
    this.#drawable = wanted && bodyUnmoved && this.#thought?.tape === tape;
    byId("legend").hidden = !byId("overlay").checked;
    setText(byId("legend"), tooFast ? text("legendTooFast") : this.#legend());
  }

  decorate(pen, colours) {
    if (!this.#drawable) return;
    const { sight, direction } = this.#thought;
    drawSight(pen, colours, sight);
    drawChoice(pen, colours, sight.head, STEPS[direction]);
  }

  async #think(tape, move) {
    this.#asked = { tape, move, at: performance.now() };
    this.#waiting = true;
    try {
      const thought = await this.#connection.ask("think", { move, ...tape.position(move) });
      this.#thought = { ...thought, tape };
      byId("mind").dataset.move = move;
      this.#render();
    } finally {
      this.#waiting = false;
      this.#onNews();
    }
  }

  #render() {
    if (!this.#thought) return;
    showChoices(this.#thought);
    showInputs(this.#thought.inputs);
  }

  #legend() {
    if (!this.#thought) return "";
    const { cells, targets, room } = this.#thought.sight;
    const parts = { legendCells: cells, legendTargets: targets, legendRoom: room };
    const drawn = Object.keys(parts).filter((key) => parts[key].length);
    return drawn.map((key) => text(key)).join("") || text("legendNone");
  }
}
