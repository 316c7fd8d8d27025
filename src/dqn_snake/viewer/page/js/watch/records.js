// Chooses a game of a record file. It stands in for the Setup form.
import { recall, remember } from "../address.js";
import { Refusal } from "../connection.js";
import { byId, setText } from "../dom.js";
import { onLanguage, text } from "../text/language.js";

const ENDINGS = ["won", "wall", "body", "starved"];
const FILTERS = {
  allGames: () => true,
  lostGames: ({ outcome }) => outcome !== "won",
  ...Object.fromEntries(ENDINGS.map((ending) => [ending, ({ outcome }) => outcome === ending])),
};

export class RecordPicker {
  #records;
  #onStart;
  #filter;
  /** A place in the file, from 0, as `--game` counts. */
  #chosen;

  /** `onStart(choice)` starts a game. */
  constructor({ records }, onStart) {
    this.#records = records.map((record, place) => ({ ...record, place }));
    this.#onStart = onStart;
    this.#filter = this.#usefulFilters().includes(recall("only")) ? recall("only") : "allGames";
    this.#chosen = Number(recall("game"));
    byId("record-picker").hidden = false;
    byId("records").addEventListener("change", ({ target }) => this.#start(Number(target.value)));
    byId("record-filter").addEventListener("change", ({ target }) => {
      this.#filter = target.value;
      this.#fillMenus();
      this.open();
    });
    byId("previous-record").addEventListener("click", () => this.next(-1));
    byId("next-record").addEventListener("click", () => this.next());
    onLanguage(() => this.#fillMenus());
  }

  open() {
    const listed = this.#listed();
    return this.#start((listed.find(({ place }) => place === this.#chosen) ?? listed[0]).place);
  }

  next(step = 1) {
    const listed = this.#listed();
    const index = listed.findIndex(({ place }) => place === this.#chosen);
    return this.#start(listed.at((index + step) % listed.length).place);
  }

  async #start(record) {
    this.#chosen = record;
    this.#showChosen();
    remember({ game: record || null, only: this.#filter === "allGames" ? null : this.#filter });
    try {
      await this.#onStart({ record });
    } catch (failure) {
      this.#records[record].refused ||= failure instanceof Refusal;
      this.#fillMenus();
      throw failure;
    }
  }

  #listed(filter = this.#filter) {
    return this.#records.filter(FILTERS[filter]);
  }

  #usefulFilters() {
    return Object.keys(FILTERS).filter((filter) => this.#listed(filter).length);
  }

  #fillMenus() {
    const counted = (filter) =>
      text("counted", { name: text(filter), count: this.#listed(filter).length });
    const filters = this.#usefulFilters().map((filter) => new Option(counted(filter), filter));
    byId("record-filter").replaceChildren(...filters);
    byId("record-filter").value = this.#filter;

    const games = new DocumentFragment();
    for (const { place, agent, score, outcome, refused } of this.#listed()) {
      const ending = text(refused ? "breaksRules" : outcome);
      const summary = { place: String(place), agent, score, outcome: ending };
      games.append(new Option(text("recordSummary", summary), place));
    }
    byId("records").replaceChildren(games);
    this.#showChosen();
  }

  #showChosen() {
    byId("records").value = this.#chosen;
    setText(byId("record-hint"), text("recordHint", { place: String(this.#chosen) }));
  }
}
