// The race view: the person's snake beside the agent's, on the same seed.
import { byId, frameRequester, setText } from "../dom.js";
import { Feed } from "../feed.js";
import { bindKeys } from "../keyboard.js";
import { Setup } from "../setup.js";
import { onLanguage, text } from "../text/language.js";
import { Lane } from "./lane.js";
import { Race } from "./race.js";
import { onSwipe, STEERING_KEYS } from "./steering.js";
import { verdict } from "./verdict.js";

export class RaceView {
  #redraw = frameRequester((seconds) => this.#draw(seconds));
  #ownLane = new Lane(byId("own-lane"), this.#redraw);
  #rivalLane = new Lane(byId("rival-lane"), this.#redraw);
  #connection;
  #feed;
  #setup;
  #race = null;

  constructor(connection, subject) {
    this.#connection = connection;
    this.#feed = new Feed(connection, this.#redraw);
    this.#setup = new Setup(subject, (choice) => this.#start(choice));
    byId("rival-name").textContent = subject.name;
    onLanguage(this.#redraw);
  }

  async open() {
    await this.#start(this.#setup.current);
    const steerer = ([key, way]) => [key, () => this.#steer(way)];
    bindKeys({
      ...Object.fromEntries(Object.entries(STEERING_KEYS).map(steerer)),
      Space: () => this.#toggle(),
      h: () => this.#handOverOrBack(),
      r: () => this.#start(this.#setup.current),
      n: () => this.#start(this.#setup.following),
    });
    onSwipe(byId("lanes"), (way) => this.#steer(way));
    byId("toggle").addEventListener("click", () => this.#toggle());
    byId("hand-over").addEventListener("click", () => this.#handOverOrBack());
    byId("speed").addEventListener("input", this.#redraw);
    addEventListener("blur", () => {
      const needsPerson = !this.#race.handedOver && !this.#race.own.outcome;
      if (needsPerson && this.#race.running) this.#toggle();
    });
  }

  async #start(choice) {
    const opening = await this.#feed.start(choice);
    this.#setup.show(opening);
    this.#race = new Race(this.#connection, this.#feed, opening, this.#redraw);
  }

  #steer(direction) {
    this.#race.steer(direction);
    this.#redraw();
  }

  #handOverOrBack() {
    this.#race.handOverOrBack();
    this.#redraw();
  }

  #toggle() {
    if (this.#race.personIsOut) this.#start(this.#setup.current);
    else this.#race.running = !this.#race.running;
    this.#redraw();
  }

  #draw(seconds) {
    const race = this.#race;
    if (!race) return;
    if (race.advance(seconds, byId("speed").valueAsNumber)) this.#redraw();
    // The head reaches its cell early in each move, so a turn is made where it appears to be.
    const eased = Math.floor(race.time) + 1 - (1 - (race.time % 1)) ** 2;
    this.#ownLane.draw(race.own, eased);
    this.#rivalLane.draw(race.rival, eased);
    this.#showStatus(race);
    this.#showControls(race);
  }

  #showStatus(race) {
    const result = verdict(race.own, race.rival, Math.floor(race.time));
    if (result) {
      const help = race.helped ? text("helped", { count: race.helped }) : "";
      byId("status").dataset.verdict = result.key;
      return setText(byId("status"), text(result.key, result) + help);
    }
    const idle = race.own.moves ? "paused" : "ready";
    const key = race.personIsOut ? "finishing" : race.running ? "racing" : idle;
    delete byId("status").dataset.verdict;
    setText(byId("status"), text(key, { own: race.own.meals.length }));
  }

  #showControls(race) {
    const count = byId("speed").valueAsNumber;
    const idle = race.own.moves ? "resume" : "start";
    setText(byId("toggle"), text(race.personIsOut ? "again" : race.running ? "pause" : idle));
    setText(byId("hand-over"), text(race.handedOver ? "takeBack" : "handOver"));
    setText(byId("speed-text"), text(count === 1 ? "movePerSecond" : "movesPerSecond", { count }));
    byId("hand-over").disabled = race.personIsOut;
    byId("autopilot").hidden = !race.handedOver;
  }
}
