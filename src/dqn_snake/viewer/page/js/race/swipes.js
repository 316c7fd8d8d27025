// Reads a drag as turns. One drag may hold several, so a finger can steer without lifting.
import { DOWN, LEFT, RIGHT, UP } from "../directions.js";

const SWIPE_PIXELS = 22;
const CLEAR_LEAD = 1.3; // how far one axis must lead the other, before a stroke counts for it
const CORNER = Math.cos((60 * Math.PI) / 180); // a thumb's arc bends less in two strides

const between = (from, to) => [to.clientX - from.clientX, to.clientY - from.clientY];
const wayOf = ([dx, dy]) =>
  Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? RIGHT : LEFT) : dy > 0 ? DOWN : UP;
const cosine = (a, b) => (a[0] * b[0] + a[1] * b[1]) / (Math.hypot(...a) * Math.hypot(...b));

class Drag {
  moved = false;
  /** Where the stroke that has yet to give a turn began, or null once it has given one. */
  #origin;
  #last;
  #strides = [];

  constructor(event) {
    this.pointerId = event.pointerId;
    this.#origin = this.#last = event;
  }

  /** A direction, or null. */
  reach(event, lifted) {
    const stride = between(this.#last, event);
    if (Math.hypot(...stride) >= SWIPE_PIXELS) {
      if (this.#strides.some((earlier) => cosine(earlier, stride) < CORNER)) {
        [this.#origin, this.#strides] = [this.#last, []];
      }
      this.#strides = [...this.#strides.slice(-1), stride];
      this.#last = event;
      this.moved = true;
    }
    if (!this.#origin || !this.moved) return null;
    const stroke = between(this.#origin, event);
    const [across, down] = stroke.map(Math.abs);
    if (!lifted && Math.max(across, down) < CLEAR_LEAD * Math.min(across, down)) return null;
    this.#origin = null;
    return wayOf(stroke);
  }
}

/** Where the element's `touch-action` lets the browser scroll, a finger can only tap. */
export function onSwipe(element, steer, tap) {
  let drag = null;
  let steers = false;
  const follow = (event, lifted) => {
    if (event.pointerId !== drag?.pointerId) return;
    const way = drag.reach(event, lifted);
    if (way !== null && steers) steer(way);
    if (lifted && !drag.moved && event.pointerType !== "mouse") tap();
  };
  element.addEventListener("pointerdown", (event) => {
    drag = new Drag(event);
    steers = event.pointerType === "mouse" || getComputedStyle(element).touchAction === "none";
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => follow(event, false));
  element.addEventListener("pointerup", (event) => follow(event, true));
  element.addEventListener("lostpointercapture", ({ target }) => {
    if (target === element) drag = null;
  });
}
