// The race view: the person's snake beside the agent's, on the same seed.
import { Lane } from "../board/lane.js";
import { showBoardKey } from "../board/legend.js";
import { byId, frameRequester, setText } from "../dom.js";
import { Feed } from "../feed.js";
import { bindKeys } from "../keyboard.js";
import { Setup } from "../setup.js";
import { onLanguage, text } from "../text/language.js";
import { Race } from "./race.js";
import { STEERING_KEYS } from "./steering.js";
import { onSwipe } from "./swipes.js";
import { verdict } from "./verdict.js";

export class RaceView {
  #redraw = frameRequester((seconds) => this.#draw(seconds));
  #ownLane = new Lane(byId("own-lane"), this.#redraw);
  #rivalLane = new Lane(byId("rival-lane"), this.#redraw);
  #connection;
  #feed;
  #setup;
  #race = null;
  #rivalName;

  constructor(connection, subject) {
    this.#connection = connection;
    this.#feed = new Feed(connection, this.#redraw);
    this.#setup = new Setup(subject, (choice) => this.#start(choice));
    connection.addEventListener("close", this.#redraw);
    new ResizeObserver(this.#redraw).observe(document.body);
    onLanguage(this.#redraw);
  }

  open() {
    const steer = (way) => this.#act((race) => race.steer(way));
    const toggle = () => this.#act((race) => race.pauseOrGo());
    const handOver = () => this.#act((race) => race.handOverOrBack());
    const steerer = ([key, way]) => [key, () => steer(way)];
    bindKeys({
      ...Object.fromEntries(Object.entries(STEERING_KEYS).map(steerer)),
      Space: toggle,
      h: handOver,
      r: () => this.#setup.restart(),
      n: () => this.#setup.next(),
    });
    onSwipe(byId("lanes"), steer, () => this.#race?.running || toggle());
    byId("toggle").addEventListener("click", toggle);
    byId("hand-over").addEventListener("click", handOver);
    byId("again").addEventListener("click", () => this.#setup.restart());
    byId("options").addEventListener("click", () => this.#toggleOptions());
    byId("speed").addEventListener("input", this.#redraw);
    addEventListener("blur", () => this.#pauseForPerson());
    return this.#setup.open();
  }

  #start(choice) {
    return this.#feed.start(choice, (opening) => {
      this.#race = new Race(this.#connection, this.#feed, opening, this.#redraw);
      this.#rivalName = opening.name;
    });
  }

  /** Acts on the race that the form describes, once that is there. */
  #act(action) {
    this.#setup.applyTyped();
    this.#feed.whenReady(() => this.#race.halted || action(this.#race));
  }

  #pauseForPerson() {
    const race = this.#race;
    if (race?.running && !race.handedOver && !race.own.outcome) race.pauseOrGo();
    this.#redraw();
  }

  /** On a small screen the race fills the window, and its options lie folded away. */
  #toggleOptions() {
    const open = byId("game-card").classList.toggle("open");
    byId("options").setAttribute("aria-expanded", open);
    if (open) byId("game-card").scrollIntoView({ block: "nearest" });
    this.#pauseForPerson();
  }

  #draw(seconds) {
    const race = this.#race;
    if (!race) return;
    if (!race.halted && race.advance(seconds, byId("speed").valueAsNumber)) this.#redraw();
    // The head reaches its cell early in each move, so a turn is made where it appears to be.
    const eased = Math.floor(race.time) + 1 - (1 - (race.time % 1)) ** 2;
    const [own, rival] = [race.own.at(eased), race.rival.at(eased)];
    this.#ownLane.draw(text("you"), race.own, own);
    this.#rivalLane.draw(this.#rivalName, race.rival, rival);
    showBoardKey(race.own, [own, rival]);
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
    const going = race.handedOver ? "autopilot" : "racing";
    const key = race.personIsOut ? "finishing" : race.running ? going : idle;
    delete byId("status").dataset.verdict;
    setText(byId("status"), text(race.halted ? "halted" : key, { own: race.own.meals.length }));
  }

  #showControls(race) {
    const count = byId("speed").valueAsNumber;
    const over = race.personIsOut || race.halted;
    const idle = race.own.moves ? "resume" : "start";
    setText(byId("toggle"), text(race.running && !over ? "pause" : over ? "start" : idle));
    setText(byId("hand-over"), text(race.handedOver && !over ? "takeBack" : "handOver"));
    setText(byId("speed-text"), text(count === 1 ? "movePerSecond" : "movesPerSecond", { count }));
    // A press that comes just too late for the snake must not wipe the verdict.
    byId("toggle").disabled = byId("hand-over").disabled = over;
    byId("toggle").classList.toggle("primary", !over);
    byId("again").classList.toggle("primary", over);
    byId("lanes").classList.toggle("halted", race.halted);
    // A finger that may only want to scroll must not start the race.
    const scrolls = document.documentElement.scrollHeight > innerHeight + 1;
    byId("lanes").classList.toggle("steerable", !scrolls || (race.running && !over));
  }
}
