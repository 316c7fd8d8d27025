// The person's turns. They wait in a queue, so two quick keys make two turns, one on each move.
import { DOWN, LEFT, RIGHT, STEPS, UP } from "../directions.js";

const MOST_QUEUED = 3;
const SWIPE_PIXELS = 22;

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

/** One drag may hold several swipes, so a finger can steer without lifting. */
export function onSwipe(element, steer) {
  let from = null;
  element.addEventListener("pointerdown", (event) => {
    from = event;
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("lostpointercapture", () => (from = null));
  element.addEventListener("pointermove", (event) => {
    if (event.pointerId !== from?.pointerId) return;
    const [dx, dy] = [event.clientX - from.clientX, event.clientY - from.clientY];
    if (Math.hypot(dx, dy) < SWIPE_PIXELS) return;
    from = event;
    if (Math.abs(dx) > Math.abs(dy)) steer(dx > 0 ? RIGHT : LEFT);
    else steer(dy > 0 ? DOWN : UP);
  });
}
