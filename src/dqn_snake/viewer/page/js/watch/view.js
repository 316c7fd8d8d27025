// The watch view: one game on the board, and the panels that follow it.
import { recall, remember } from "../address.js";
import { BoardCanvas } from "../board/canvas.js";
import { showBoardKey, showSightKey } from "../board/legend.js";
import { byId, frameRequester, setText } from "../dom.js";
import { Feed } from "../feed.js";
import { bindKeys } from "../keyboard.js";
import { Setup } from "../setup.js";
import { onLanguage } from "../text/language.js";
import { caption, clearFigures, showFigures } from "./figures.js";
import { Mind } from "./mind.js";
import { explainColumns } from "./numbers.js";
import { RecordPicker } from "./records.js";
import { Training } from "./training.js";
import { Transport } from "./transport.js";
import { WhatIf } from "./what-if.js";

const LOOK_AHEAD = 30_000; // moves: the whole of a good game on 24x24
const MILLISECONDS_BETWEEN_LIVE_GAMES = 1200;

export class WatchView {
  #redraw = frameRequester((seconds) => this.#draw(seconds));
  #board = new BoardCanvas(byId("board"), this.#redraw);
  #transport = new Transport(this.#redraw, () => this.#onEnd());
  #subject;
  #opening;
  #feed;
  #mind;
  #chooser;
  #training;
  #whatIf;

  /** `source` is a Connection, or the Archive of a shared game. */
  constructor(source, subject) {
    const start = (choice) => this.#start(choice);
    this.#subject = subject;
    this.#feed = new Feed(source, this.#redraw);
    this.#mind = new Mind(source, byId("mind"), this.#redraw);
    if (subject.records) this.#chooser = new RecordPicker(subject, start);
    if (subject.choice) {
      this.#chooser = new Setup(subject, start);
      this.#whatIf = new WhatIf(source, this.#feed, this.#transport, this.#board, this.#redraw);
    }
    if (subject.run) {
      const onProgress = (resumed) => (resumed ? this.#onResume() : this.#redraw());
      this.#training = new Training(source, () => this.#chooser.restart(), onProgress);
    }
    byId("game-card").hidden = byId("next-key").hidden = !this.#chooser;
    source.addEventListener("close", this.#redraw);
    onLanguage(this.#redraw);
  }

  async open() {
    this.#bindKeys();
    this.#training?.follow(); // answered before the start, and its failure leaves the game alone
    const move = this.#subject.shared ? null : Number.parseInt(recall("move"));
    await (this.#chooser?.open() ?? this.#start({}));
    if (this.#training?.live) this.#transport.changeSpeed(+2);
    if (move > 0) this.#transport.load(this.#feed.tape, move);
    else this.#transport.respectReducedMotion();
  }

  #bindKeys() {
    bindKeys({
      ...this.#transport.keys((action) => this.#feed.whenReady(action)),
      o: () => byId("overlay").click(),
      n: () => this.#chooser?.next(),
      Escape: () => this.#whatIf?.use(null),
    });
  }

  async #start(choice) {
    const snapshot = this.#training?.snapshot;
    try {
      return await this.#feed.start({ ...choice, snapshot }, (opening) => {
        this.#opening = opening;
        this.#whatIf?.use(null);
        this.#training?.showOpening(opening);
        this.#transport.load(this.#feed.tape);
      });
    } catch (failure) {
      // The menu stays on a refused record, so no other game may play beside it.
      if (this.#subject.records) this.#feed.drop();
      throw failure;
    }
  }

  #onEnd() {
    const ended = this.#feed.tape;
    if (!this.#training?.live) return;
    setTimeout(() => {
      const untouched = this.#feed.tape === ended && this.#transport.atEnd && !this.#feed.starting;
      if (untouched && !this.#whatIf.inUse) this.#chooser.next();
    }, MILLISECONDS_BETWEEN_LIVE_GAMES);
  }

  /** The game on the board is by weights that are now old. One that is being studied stays. */
  #onResume() {
    const { atEnd, pace } = this.#transport;
    if (this.#feed.tape && (atEnd || pace) && !this.#whatIf.inUse) this.#chooser.next();
    this.#redraw();
  }

  #draw(seconds) {
    const [tape, transport] = [this.#feed.tape, this.#transport];
    byId("transport").inert = !tape;
    if (!tape) return this.#drawNothing();
    transport.advance(seconds);
    // A live run is played barely ahead of the board, so that new weights show at once.
    const live = this.#training?.live && tape.forkedAt === null;
    this.#feed.fillTo(transport.time + (live ? transport.speed : LOOK_AHEAD));

    const moment = tape.at(transport.time);
    const mind = this.#opening.network ? this.#mind : null;
    if (!this.#feed.starting) mind?.follow(tape, moment, transport.pace);
    this.#training?.showWeights(mind?.thought, live && transport.pace > 0 && !tape.outcome);
    this.#whatIf?.show(tape, moment);
    this.#board.draw(tape, this.#whatIf?.preview(moment) ?? moment, (pen, colours) => {
      mind?.decorate(pen, colours);
      this.#whatIf?.decorate(pen, colours);
    });
    this.#showPanels(tape, moment, mind);
  }

  #showPanels(tape, moment, mind) {
    showFigures(tape, moment);
    showBoardKey(tape, [moment]);
    showSightKey(mind ? [mind] : []);
    explainColumns([mind?.thought]);
    byId("mind").hidden = byId("overlay-key").hidden = !mind;
    byId("no-network").hidden = Boolean(mind) || !this.#opening.by_agent;
    byId("transport").hidden = byId("keys").hidden = Boolean(this.#opening.still);
    if (this.#subject.shared) return setText(byId("caption"), caption(this.#opening));
    // Only a game that will go the same way again has a place to come back to.
    const repeatable = tape.forkedAt === null && !this.#training?.live;
    remember({ move: (repeatable && this.#transport.pausedAt) || null }, { often: true });
  }

  #drawNothing() {
    this.#board.clear();
    this.#transport.clear();
    clearFigures();
  }
}
