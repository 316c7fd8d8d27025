// The person's turns. They wait in a queue, so two quick keys make two turns, one on each move.
import { DOWN, LEFT, RIGHT, STEPS, UP } from "../directions.js";

const MOST_QUEUED = 3;

export const STEERING_KEYS = {
  ArrowUp: UP, KeyW: UP,
  ArrowDown: DOWN, KeyS: DOWN,
  ArrowLeft: LEFT, KeyA: LEFT,
  ArrowRight: RIGHT, KeyD: RIGHT,
};

export class TurnQueue {
  #turns = [];

  constructor(heading) {
    this.heading = heading;
  }

  /** Going on or going back is no turn, and would only delay the next real one. */
  push(direction) {
    const [dx, dy] = STEPS[direction];
    const [lastX, lastY] = STEPS[this.#turns.at(-1) ?? this.heading];
    const isTurn = dx * lastX + dy * lastY === 0;
    if (isTurn && this.#turns.length < MOST_QUEUED) this.#turns.push(direction);
  }

  /** The direction of the next move. */
  pop() {
    this.heading = this.#turns.shift() ?? this.heading;
    return this.heading;
  }

  clear() {
    this.#turns = [];
  }
}
