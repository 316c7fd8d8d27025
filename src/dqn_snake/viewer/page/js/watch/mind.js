// What a network makes of the position on the board: its numbers, its inputs and the overlay.
import { drawSight } from "../board/overlay.js";
import { byId, fromTemplate } from "../dom.js";
import { onLanguage } from "../text/language.js";
import { showChoices, showInputs } from "./numbers.js";

const FASTEST_OVERLAY = 30; // moves a second; any faster and it only flickers
const READABLE_MILLISECONDS = 100; // between thoughts, when the game is faster than that
const MOST_LAG = 2; // moves that the overlay may trail a snake in motion

export class Mind {
  /** For the move on the board, or for an earlier one while the answer is on its way. */
  thought = null;
  tooFast = false;
  #source;
  #card;
  #onNews;
  #asked = {};
  #waiting = false;
  #drawable = false;

  constructor(source, card, onNews) {
    this.#source = source;
    this.#card = card;
    this.#onNews = onNews;
    card.prepend(...fromTemplate("mind-template").children);
    byId("overlay").addEventListener("change", onNews);
    card.querySelector(".inputs").addEventListener("toggle", () => this.#render());
    onLanguage(() => this.#render());
  }

  /** Keeps up with the moment shown. A finished game keeps the thought behind its last move. */
  follow(tape, moment, pace) {
    const move = moment.outcome ? moment.move - 1 : moment.move;
    const isAbout = (known) => known?.tape === tape && known.move === move;
    this.tooFast = pace > FASTEST_OVERLAY;
    const tooSoon = this.tooFast && performance.now() - this.#asked.at < READABLE_MILLISECONDS;
    if (!isAbout(this.#asked) && !tooSoon && !this.#waiting) this.#think(tape, move);

    const exact = isAbout(this.thought);
    const lag = this.thought?.tape === tape ? move - this.thought.move : Infinity;
    const near = exact || (pace > 0 && lag > 0 && lag <= MOST_LAG);
    const bodyUnmoved = !moment.outcome || tape.crash;
    this.#drawable = byId("overlay").checked && !this.tooFast && bodyUnmoved && near;
    this.#card.setAttribute("aria-busy", !exact && pace === 0 && this.#waiting);
  }

  decorate(pen, colours) {
    const { thought } = this;
    if (this.#drawable && thought?.sight) drawSight(pen, colours, thought.tape, thought);
  }

  async #think(tape, move) {
    this.#asked = { tape, move, at: performance.now() };
    this.#waiting = true;
    let answer = null; // if none comes, the old numbers must not pass for this move's
    try {
      // A what-if is played to its end by the weights that it began with.
      const asked = { move: Math.min(move, tape.forkedAt ?? move), ...tape.position(move) };
      answer = await this.#source.ask("think", asked);
    } finally {
      this.thought = answer && { ...answer, tape, move };
      this.#waiting = false;
      this.#render();
      this.#onNews();
    }
  }

  #render() {
    this.#card.dataset.move = this.thought?.move ?? "";
    showChoices(this.#card, this.thought, this.#source.closed);
    showInputs(this.#card, this.thought?.inputs ?? []);
  }
}
