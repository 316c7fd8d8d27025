// One racer's board and figures.
import { BoardCanvas } from "../board/canvas.js";
import { setGauge, setText } from "../dom.js";
import { text, whole } from "../text/language.js";

export class Lane {
  #part;
  #board;

  constructor(section, onStale) {
    this.#part = (selector) => section.querySelector(selector);
    this.#board = new BoardCanvas(this.#part("canvas"), onStale);
  }

  draw(tape, time) {
    const part = this.#part;
    const moment = tape.at(time);
    const hunger = moment.hunger / tape.hungerLimit;
    this.#board.draw(tape, moment);
    setText(part(".score"), whole(moment.score));
    setText(part(".moves"), text("movesMade", { count: moment.move }));
    setText(part(".banner"), moment.outcome ? text(moment.outcome) : "");
    part(".banner").dataset.outcome = moment.outcome ?? "";
    setGauge(part(".gauge"), hunger);
    part(".gauge").setAttribute("aria-valuenow", Math.round(100 * hunger));
  }
}
