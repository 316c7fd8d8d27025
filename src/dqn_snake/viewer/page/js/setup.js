// The form that chooses the seed and the board.
import { byId } from "./dom.js";

export class Setup {
  #current;
  #onStart;

  /** `onStart({ seed, board })` is called when the person asks for a game. */
  constructor(subject, onStart) {
    this.#onStart = onStart;
    for (const id of ["width", "height"]) [byId(id).min, byId(id).max] = subject.sides;
    this.show(subject);
    byId("setup").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#start(byId("seed").value);
    });
    byId("next-game").addEventListener("click", () => {
      if (byId("setup").reportValidity()) this.#start(successor(byId("seed").value));
    });
  }

  /** The choice behind the game on the board, whatever has been typed since. */
  get current() {
    return this.#current;
  }

  get following() {
    return { ...this.#current, seed: successor(this.#current.seed) };
  }

  show({ seed, width, height }) {
    this.#current = { seed, board: `${width}x${height}` };
    for (const [id, value] of Object.entries({ seed, width, height })) {
      if (byId(id) !== document.activeElement) byId(id).value = value;
    }
  }

  #start(seed) {
    if (document.activeElement.matches("input")) document.activeElement.blur();
    this.#onStart({ seed, board: `${byId("width").value}x${byId("height").value}` });
  }
}

// Seeds travel as text, since they can be larger than JavaScript's exact numbers.
const successor = (seed) => String(BigInt(seed) + 1n);
