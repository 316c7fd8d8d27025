// The watch view: one game on the board, and the panels that follow it.
import { BoardCanvas } from "../board/canvas.js";
import { byId, frameRequester } from "../dom.js";
import { Feed } from "../feed.js";
import { bindKeys, repeating } from "../keyboard.js";
import { Setup } from "../setup.js";
import { onLanguage } from "../text/language.js";
import { showFigures } from "./figures.js";
import { Mind } from "./mind.js";
import { RecordPicker } from "./records.js";
import { Training } from "./training.js";
import { Transport } from "./transport.js";

const LOOK_AHEAD = 30_000; // moves: the whole of a good game on 24x24
const LONG_STEP = 100;
const MILLISECONDS_BETWEEN_LIVE_GAMES = 1200;

export class WatchView {
  #redraw = frameRequester((seconds) => this.#draw(seconds));
  #board = new BoardCanvas(byId("board"), this.#redraw);
  #transport = new Transport(this.#redraw, () => this.#onEnd());
  #feed;
  #chooser;
  #mind;
  #training;

  constructor(connection, subject) {
    const start = (choice) => this.#start(choice);
    this.#feed = new Feed(connection, this.#redraw);
    this.#chooser = new (subject.records ? RecordPicker : Setup)(subject, start);
    if (subject.network) this.#mind = new Mind(connection, this.#redraw);
    if (subject.run) this.#training = new Training(connection, () => start(this.#chooser.current));
    byId("no-network").hidden = subject.network || Boolean(subject.records);
    byId("overlay-key").hidden = !subject.network;
    onLanguage(this.#redraw);
  }

  async open() {
    await this.#training?.follow();
    if (this.#training?.live) this.#transport.changeSpeed(+2);
    this.#bindKeys();
    await this.#start(this.#chooser.current);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.#transport.seek(0);
  }

  #bindKeys() {
    const transport = this.#transport;
    const stepper = (sign) =>
      repeating((key) => transport.step(sign * (key.shiftKey ? LONG_STEP : 1)));
    bindKeys({
      Space: () => transport.toggle(),
      ArrowLeft: stepper(-1),
      ArrowRight: stepper(+1),
      Home: () => transport.seek(0),
      End: () => transport.seek(Infinity),
      "-": () => transport.changeSpeed(-1),
      "+": () => transport.changeSpeed(+1),
      "=": () => transport.changeSpeed(+1),
      o: () => byId("overlay").click(),
      n: () => this.#start(this.#chooser.following),
    });
  }

  async #start(choice) {
    const opening = await this.#feed.start({ ...choice, snapshot: this.#training?.snapshot });
    this.#chooser.show(opening);
    this.#transport.load(this.#feed.tape);
  }

  #onEnd() {
    if (!this.#training?.live) return;
    const ended = this.#feed.tape;
    setTimeout(() => {
      const untouched = this.#feed.tape === ended && this.#transport.time === ended.moves;
      if (untouched) this.#start(this.#chooser.following);
    }, MILLISECONDS_BETWEEN_LIVE_GAMES);
  }

  #draw(seconds) {
    const [tape, transport] = [this.#feed.tape, this.#transport];
    if (!tape) return;
    transport.advance(seconds);
    // A live run is played barely ahead of the board, so that new weights show at once.
    const ahead = this.#training?.live ? transport.speed : LOOK_AHEAD;
    this.#feed.fillTo(transport.time + ahead);

    const moment = tape.at(transport.time);
    if (!this.#feed.starting) this.#mind?.follow(tape, moment, transport.pace);
    this.#training?.showWeights(this.#mind.movesTrained);
    this.#board.draw(tape, moment, (pen, colours) => this.#mind?.decorate(pen, colours));
    showFigures(tape, moment);
  }
}
