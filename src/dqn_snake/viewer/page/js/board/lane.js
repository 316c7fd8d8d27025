// One of several boards, with its name and figures.
import { fromTemplate, setGauge, setText } from "../dom.js";
import { text, whole } from "../text/language.js";
import { BoardCanvas } from "./canvas.js";

export class Lane {
  #part;
  #board;

  /** Fills `section`, which is in the document already. */
  constructor(section, onStale) {
    section.append(...fromTemplate("lane-template").children);
    this.#part = (selector) => section.querySelector(selector);
    this.#board = new BoardCanvas(this.#part("canvas"), onStale);
  }

  draw(name, tape, moment, decorate) {
    const part = this.#part;
    const hunger = moment.hunger / tape.hungerLimit;
    this.#board.draw(tape, moment, decorate);
    setText(part(".name"), name);
    setText(part(".score"), whole(moment.score));
    setText(part(".moves"), text("movesMade", { count: moment.move }));
    setText(part(".banner"), moment.outcome ? text(moment.outcome) : "");
    part(".banner").dataset.outcome = moment.outcome ?? "";
    setGauge(part(".gauge"), hunger);
    part(".gauge").setAttribute("aria-valuenow", Math.round(100 * hunger));
  }
}
