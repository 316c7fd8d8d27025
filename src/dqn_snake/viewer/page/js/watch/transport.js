// The playhead, and the controls under the board that move it.
import { byId, setText } from "../dom.js";
import { repeating } from "../keyboard.js";
import { onLanguage, setLabel, text } from "../text/language.js";

// The last stop rises as far as it takes to show a long game in ten seconds.
const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 120, 240, 400];
const FIRST_SPEED = 15;
const LONG_STEP = 100;
const GROWTH_POINTS = 200;

export class Transport {
  /** In moves, with a fraction while the snake is between cells. */
  time = 0;
  #tape = null;
  #playing = false;
  /** A move to stop at, which the tape may not have reached yet. */
  #awaited = null;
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

  get atEnd() {
    return Boolean(this.#tape?.complete) && this.time === this.#tape.moves;
  }

  /** The move at which the game is held before its end, or null. */
  get pausedAt() {
    return this.#playing || this.atEnd ? null : (this.#awaited ?? this.time);
  }

  /** Plays a tape from its start, or holds it at a move. */
  load(tape, heldAt = null) {
    this.#tape = tape;
    this.#plottedMoves = null;
    this.time = Math.min(heldAt ?? 0, tape.moves);
    this.#setPlaying(heldAt === null);
    this.#awaited = heldAt;
  }

  clear() {
    byId("scrubber").max = 0;
    byId("growth").removeAttribute("d");
    if (this.#playing) this.#setPlaying(false);
  }

  respectReducedMotion() {
    const untouched = this.#playing && matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (untouched) this.seek(0);
  }

  /** The shortcuts, for `bindKeys`. Those that move the playhead are handed to `run`. */
  keys(run) {
    const stepper = (sign) =>
      repeating((key) => run(() => this.step(sign * (key.shiftKey ? LONG_STEP : 1))));
    return {
      Space: () => run(() => this.toggle()),
      ArrowLeft: stepper(-1),
      ArrowRight: stepper(+1),
      Home: () => run(() => this.seek(0)),
      End: () => run(() => this.seek(Infinity)),
      "-": () => this.changeSpeed(-1),
      "+": () => this.changeSpeed(+1),
      "=": () => this.changeSpeed(+1),
    };
  }

  toggle() {
    if (!this.#tape) return;
    if (this.#playing) return this.seek(Math.round(this.time));
    if (this.atEnd) this.time = 0;
    this.#setPlaying(true);
  }

  seek(move) {
    this.time = Math.max(0, Math.min(move, this.#tape?.moves ?? 0));
    this.#setPlaying(false);
  }

  step(moves) {
    const move = (this.#awaited ?? Math.floor(this.time)) + moves;
    this.seek(move);
    if (move > this.time) this.#awaited = move;
  }

  changeSpeed(stops) {
    byId("speed").valueAsNumber += stops;
    this.#onChange();
  }

  advance(seconds) {
    if (this.#awaited !== null) {
      this.time = Math.min(this.#awaited, this.#tape.moves);
      if (this.time === this.#awaited || this.atEnd) this.#awaited = null;
    }
    if (this.#playing) {
      this.time = Math.min(this.time + seconds * this.speed, this.#tape.moves);
      if (this.atEnd) {
        this.#setPlaying(false);
        this.#onEnd();
      } else if (this.time < this.#tape.moves) {
        this.#onChange(); // otherwise the feed wakes the view when more moves have come
      }
    }
    this.#render();
  }

  #setPlaying(playing) {
    this.#playing = playing;
    this.#awaited = null;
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
