// Questions for the agent: change the paused position, see its values, and let it play on.
import { DEGREES, NAMES } from "../directions.js";
import { byId, setText, showWhen } from "../dom.js";
import { clearNotice } from "../notice.js";
import { fromPython, setLabel, text } from "../text/language.js";
import { Brush } from "./brush.js";

const includes = (cells, [x, y]) => cells.some((cell) => cell[0] === x && cell[1] === y);

export class WhatIf {
  #connection;
  #feed;
  #transport;
  #brush;
  #onNews;
  /** "food", "walls", "force" or null. */
  #tool = null;
  #saved = null;

  constructor(connection, feed, transport, board, onNews) {
    this.#connection = connection;
    this.#feed = feed;
    this.#transport = transport;
    this.#onNews = onNews;
    const onStroke = (cells) => feed.whenReady(() => this.#apply(cells));
    this.#brush = new Brush(byId("board"), board, onStroke, onNews);
    const onClick = (button, action) =>
      button.addEventListener("click", () => feed.whenReady(action));
    for (const button of byId("tools").children) {
      const { tool } = button.dataset;
      onClick(button, () => this.use(tool === this.#tool ? null : tool));
    }
    for (const [action, button] of [...byId("forced-moves").children].entries()) {
      button.querySelector("svg").style.rotate = `${DEGREES[action]}deg`;
      setLabel(button, (button.dataset.label = NAMES[action]));
      onClick(button, () => this.#fork({ action }));
    }
    onClick(byId("real-game"), () => this.#backToRealGame());
    onClick(byId("save-level"), () => this.#saveLevel());
    connection.addEventListener("close", () => this.use(null));
    byId("what-if").hidden = false;
  }

  get inUse() {
    return this.#tool !== null || this.#feed.tape.forkedAt !== null;
  }

  use(tool) {
    this.#tool = tool;
    this.#saved = null;
    if (tool) this.#pause();
    this.#brush.use(tool && this.#feed.tape, tool && this.#position().body[0]);
    this.#onNews();
  }

  /** The moment to draw: with the stroke under way, as it would turn out. */
  preview(moment) {
    const { stroke } = this.#brush;
    return stroke.length ? { ...moment, ...this.#changeFor(stroke) } : moment;
  }

  decorate(pen, colours) {
    this.#brush.decorate(pen, colours);
  }

  show(tape, moment) {
    if (this.#tool && this.#transport.pace) this.use(null);
    const changed = tape.forkedAt !== null;
    for (const button of byId("tools").children) {
      button.setAttribute("aria-pressed", button.dataset.tool === this.#tool);
    }
    showWhen(byId("what-if"), {
      [this.#tool ?? "idle"]: true,
      changed,
      savable: moment.walls.length > 0 && (changed || this.#tool === "walls"),
    });
    if (this.#tool === "force") this.#disableWayBack(tape.position(moment.move));
    const saved = this.#saved && text("levelSaved") + fromPython(this.#saved.warning ?? "");
    setText(byId("saved"), saved ?? "");
  }

  /** A game that has ended is taken up before its last move. */
  #move() {
    const { move, outcome } = this.#feed.tape.after(Math.floor(this.#transport.time));
    return outcome ? move - 1 : move;
  }

  #position() {
    return this.#feed.tape.position(this.#move());
  }

  #pause() {
    this.#transport.seek(this.#move());
  }

  #apply(cells) {
    const change = this.#changeFor(cells);
    if (change) return this.#fork(change);
  }

  /** What the tool makes of a stroke, or null if nothing. */
  #changeFor(cells) {
    const { body, food, walls } = this.#position();
    const [{ tape }, last] = [this.#feed, cells.at(-1)];
    if (this.#tool === "food") {
      return includes([...body, ...walls, food], last) ? null : { food: last };
    }
    if (this.#tool === "force") {
      const action = NAMES.findIndex((_, way) => includes([tape.beside(body[0], way)], last));
      return action < 0 || includes(body.slice(1, 2), last) ? null : { action };
    }
    // A stroke that begins on a wall erases.
    if (includes(walls, cells[0])) return { walls: walls.filter((wall) => !includes(cells, wall)) };
    const [taken, drawn] = [[...body, food], [...walls]];
    for (const cell of cells) {
      if (!includes(taken, cell) && !includes(drawn, cell)) drawn.push(cell);
    }
    return drawn.length > walls.length ? { walls: drawn } : null;
  }

  #disableWayBack({ body }) {
    for (const [action, button] of [...byId("forced-moves").children].entries()) {
      button.disabled = includes(body.slice(1, 2), this.#feed.tape.beside(body[0], action));
    }
  }

  #fork(change) {
    const move = this.#move();
    this.#saved = null;
    return this.#feed.fork(move, change, () => {
      this.#transport.load(this.#feed.tape, this.#feed.tape.moves);
    });
  }

  #backToRealGame() {
    const { forkedAt } = this.#feed.tape;
    this.#feed.unfork();
    this.#transport.load(this.#feed.tape, forkedAt ?? this.#move());
    this.use(null);
  }

  async #saveLevel() {
    const level = await this.#connection.ask("level", { walls: this.#position().walls });
    const link = document.createElement("a");
    link.href = `data:text/plain;charset=utf-8,${encodeURIComponent(level.text)}`;
    link.download = "level.txt";
    link.click();
    clearNotice();
    this.#saved = level;
    this.#onNews();
  }
}
