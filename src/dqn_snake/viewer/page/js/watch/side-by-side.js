// Several agents on the same game, under one playhead.
import { Lane } from "../board/lane.js";
import { showBoardKey, showSightKey } from "../board/legend.js";
import { byId, frameRequester, fromTemplate, setText } from "../dom.js";
import { Feed } from "../feed.js";
import { bindKeys } from "../keyboard.js";
import { onLanguage } from "../text/language.js";
import { caption } from "./figures.js";
import { Mind } from "./mind.js";
import { explainColumns } from "./numbers.js";
import { Transport } from "./transport.js";

export class SideBySideView {
  #redraw = frameRequester((seconds) => this.#draw(seconds));
  #transport = new Transport(this.#redraw, () => {});
  #players;
  #ready = false;

  constructor(archives) {
    this.#players = archives.map((archive) => {
      const section = byId("players").appendChild(fromTemplate("player-template"));
      const mind = new Mind(archive, section.querySelector(".mind"), this.#redraw);
      const feed = new Feed(archive, this.#redraw);
      return { section, mind, feed, lane: new Lane(section.querySelector(".lane"), this.#redraw) };
    });
    onLanguage(this.#redraw);
  }

  async open() {
    for (const player of this.#players) {
      await player.feed.start({}, (opening) => (player.opening = opening));
      await player.feed.fillTo(Infinity);
      player.section.querySelector(".mind").hidden = !player.opening.network;
    }
    const tapes = this.#players.map(({ feed }) => feed.tape);
    const [longest] = tapes.sort((one, other) => other.moves - one.moves);
    this.#ready = true;
    this.#transport.load(longest);
    this.#transport.respectReducedMotion();
    bindKeys({ ...this.#transport.keys((action) => action()), o: () => byId("overlay").click() });
  }

  #draw(seconds) {
    if (!this.#ready) return;
    const transport = this.#transport;
    transport.advance(seconds);
    const moments = this.#players.map(({ section, opening, feed: { tape }, mind, lane }) => {
      const moment = tape.at(transport.time);
      if (opening.network) mind.follow(tape, moment, transport.pace);
      lane.draw(opening.name, tape, moment, (pen, colours) => mind.decorate(pen, colours));
      setText(section.querySelector(".thinker"), opening.name);
      return moment;
    });
    const minds = this.#players.filter(({ opening }) => opening.network).map(({ mind }) => mind);
    const [{ opening, feed }] = this.#players;
    showBoardKey(feed.tape, moments);
    showSightKey(minds);
    explainColumns(minds.map((mind) => mind.thought));
    setText(byId("caption"), caption(opening));
  }
}
