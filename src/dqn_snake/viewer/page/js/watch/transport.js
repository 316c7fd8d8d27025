// The playhead, and the controls under the board that move it.
import { byId, setText } from "../dom.js";
import { onLanguage, setLabel, text } from "../text/language.js";

// The last stop rises as far as it takes to show a long game in ten seconds.
const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 120, 240, 400];
const FIRST_SPEED = 15;
const GROWTH_POINTS = 200;

export class Transport {
  /** In moves, with a fraction while the snake is between cells. */
  time = 0;
  #tape = null;
  #playing = false;
  #plottedMoves = null;
  #onChange;
  #onEnd;

  constructor(onChange, onEnd) {
    this.#onChange = onChange;
    this.#onEnd = onEnd;
    byId("speed").max = SPEEDS.length - 1;
    byId("speed").value = SPEEDS.indexOf(FIRST_SPEED);
    byId("speed").addEventListener("input", onChange);
    byId("scrubber").addEventListener("input", ({ target }) => this.seek(target.valueAsNumber));
    byId("toggle").addEventListener("click", () => this.toggle());
    byId("back").addEventListener("click", () => this.step(-1));
    byId("forward").addEventListener("click", () => this.step(+1));
    onLanguage(() => this.#setPlaying(this.#playing));
  }

  /** The chosen moves a second. */
  get speed() {
    const speed = SPEEDS[byId("speed").valueAsNumber];
    return speed === SPEEDS.at(-1) ? Math.max(speed, this.#tape.tenSecondSpeed) : speed;
  }

  /** The moves a second right now. */
  get pace() {
    return this.#playing ? this.speed : 0;
  }

  load(tape) {
    this.#tape = tape;
    this.#plottedMoves = null;
    this.time = 0;
    this.#setPlaying(true);
  }

  toggle() {
    if (!this.#tape) return;
    if (this.#playing) return this.seek(Math.round(this.time));
    if (this.#atEnd()) this.time = 0;
    this.#setPlaying(true);
  }

  seek(move) {
    this.time = Math.max(0, Math.min(move, this.#tape?.moves ?? 0));
    this.#setPlaying(false);
  }

  step(moves) {
    this.seek(Math.floor(this.time) + moves);
  }

  changeSpeed(stops) {
    byId("speed").valueAsNumber += stops;
    this.#onChange();
  }

  advance(seconds) {
    if (this.#playing) {
      this.time = Math.min(this.time + seconds * this.speed, this.#tape.moves);
      if (this.#atEnd()) {
        this.#setPlaying(false);
        this.#onEnd();
      } else if (this.time < this.#tape.moves) {
        this.#onChange(); // otherwise the feed wakes the view when more moves have come
      }
    }
    this.#render();
  }

  #atEnd() {
    return this.#tape.outcome !== null && this.time === this.#tape.moves;
  }

  #setPlaying(playing) {
    this.#playing = playing;
    setLabel(byId("toggle"), playing ? "pause" : "play");
    byId("toggle-icon").setAttribute("href", playing ? "#i-pause" : "#i-play");
    this.#onChange();
  }

  #render() {
    const [tape, count] = [this.#tape, this.speed];
    const speedText = text(count === 1 ? "movePerSecond" : "movesPerSecond", { count });
    setText(byId("speed-text"), speedText);
    byId("speed").setAttribute("aria-valuetext", speedText);
    if (this.#plottedMoves !== tape.moves) {
      byId("scrubber").max = this.#plottedMoves = tape.moves;
      byId("growth").setAttribute("d", growthPath(tape));
    }
    byId("scrubber").value = Math.floor(this.time);
  }
}

/** The score over the game, as an area in a 100 x 100 box. */
function growthPath(tape) {
  const points = Array.from({ length: GROWTH_POINTS + 1 }, (_, point) => {
    const share = point / GROWTH_POINTS;
    const { score } = tape.after(Math.round(share * tape.moves));
    return `${100 * share},${100 - (100 * score) / Math.max(tape.meals.length, 1)}`;
  });
  return `M0,100 L${points.join(" ")} V100 Z`;
}
