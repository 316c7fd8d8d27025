// Points at the board's cells, by mouse, by finger or by key.
import { drawFrame } from "../board/overlay.js";
import { NAMES, STEPS } from "../directions.js";

export class Brush {
  /** The cells of the stroke under way, in order. */
  stroke = [];
  #canvas;
  #size = null;
  #cursor = [0, 0];

  /** `onStroke(cells)` gets each finished stroke. */
  constructor(canvas, board, onStroke, onNews) {
    this.#canvas = canvas;
    const on = (type, handle) =>
      canvas.addEventListener(type, (event) => {
        if (!this.#size || event.isPrimary === false) return;
        handle(event);
        onNews();
      });
    const reach = (event) => this.#extend(board.placeOf(event, this.#size).map(Math.round));
    on("pointerdown", (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      reach(event);
    });
    on("pointermove", (event) => this.stroke.length && reach(event));
    on("pointerup", () => this.stroke.length && onStroke(this.stroke.splice(0)));
    on("pointercancel", () => (this.stroke = []));
    for (const type of ["focus", "blur"]) canvas.addEventListener(type, onNews);
    on("keydown", (event) => {
      const step = STEPS[NAMES.indexOf(event.key.replace("Arrow", "").toLowerCase())];
      if (step) this.#cursor = this.#clamped(this.#cursor.map((at, axis) => at + step[axis]));
      else if (event.key === "Enter") onStroke([this.#cursor]);
      else return;
      event.preventDefault();
    });
  }

  /** Takes the board's `{ width, height }` and the cell where the keys begin, or null to rest. */
  use(size, cursor) {
    this.#size = size;
    this.#cursor = cursor;
    this.stroke = [];
    this.#canvas.classList.toggle("editable", Boolean(size));
    if (size) this.#canvas.tabIndex = 0;
    else this.#canvas.removeAttribute("tabindex");
  }

  decorate(pen, colours) {
    if (this.#size && this.#canvas.matches(":focus-visible")) {
      drawFrame(pen, colours.food, this.#cursor);
    }
  }

  #clamped([x, y]) {
    const within = (at, side) => Math.min(Math.max(at, 0), side - 1);
    return [within(x, this.#size.width), within(y, this.#size.height)];
  }

  /** A quick drag skips cells, which are filled in so that a wall has no gaps. */
  #extend(cell) {
    const target = this.#clamped(cell);
    if (!this.stroke.length) this.stroke.push(target);
    for (;;) {
      const [x, y] = this.stroke.at(-1);
      const [dx, dy] = [target[0] - x, target[1] - y];
      if (!dx && !dy) return;
      const across = Math.abs(dx) > Math.abs(dy);
      this.stroke.push(across ? [x + Math.sign(dx), y] : [x, y + Math.sign(dy)]);
    }
  }
}
