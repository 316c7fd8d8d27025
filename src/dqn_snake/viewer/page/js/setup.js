// The form that chooses the agent, the level, the seed and the board. Each choice is kept as text.
import { recall, remember } from "./address.js";
import { Refusal } from "./connection.js";
import { byId, setText } from "./dom.js";
import { fromPython, hasText, onLanguage, text } from "./text/language.js";

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

export class Setup {
  #subject;
  #onStart;
  /** The opening of the game on the board. */
  #opening = null;
  /** The last choice asked for. It is that game's, unless another is on its way. */
  #choice;
  #typed = false;

  /** `onStart(choice)` starts a game, and resolves to its opening. */
  constructor(subject, onStart) {
    this.#subject = subject;
    this.#onStart = onStart;
    this.#choice = subject.choice;
    const form = byId("setup");
    form.hidden = false;
    for (const id of ["width", "height"]) [byId(id).min, byId(id).max] = subject.sides;
    byId("agent").append(...subject.agents.map(([value, name]) => new Option(name, value)));
    byId("level").append(...subject.levels.map(([value, name]) => new Option(name, value)));
    onLanguage(() => this.#showWords());

    form.addEventListener("input", () => (this.#typed = true));
    form.addEventListener("change", ({ target }) => {
      if (target.matches("select, [type=checkbox]")) this.#submit();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
      if (document.activeElement.matches("input")) document.activeElement.blur();
    });
    // So that the form never describes another game than the one beside it.
    form.addEventListener("focusout", ({ relatedTarget }) => {
      if (!form.contains(relatedTarget) && document.hasFocus()) this.applyTyped();
    });
    byId("next-game").addEventListener("click", () => this.#submit(successor));
  }

  /** Starts the game that the address names, or the command's own if that one is refused. */
  async open() {
    const given = this.#subject.choice;
    try {
      await this.#start(mapValues(given, (value, key) => recall(key) ?? value));
    } catch (failure) {
      if (failure instanceof Refusal) await this.#start(given);
      throw failure;
    }
  }

  restart() {
    return this.#start(this.#choice);
  }

  next() {
    return this.#start({ ...this.#choice, seed: successor(this.#choice.seed) });
  }

  applyTyped() {
    if (this.#typed) this.#submit();
  }

  #submit(changeSeed = (seed) => seed) {
    this.#typed = false;
    this.#start({
      agent: byId("agent").value,
      level: byId("level").value,
      wrap: byId("wrap").checked ? "1" : "0",
      seed: changeSeed(byId("seed").value.normalize("NFKC").trim()),
      board: `${byId("width").value}x${byId("height").value}`,
    });
  }

  async #start(choice) {
    this.#choice = choice;
    try {
      this.#opening = await this.#onStart(choice);
    } finally {
      if (this.#choice === choice && this.#opening) this.#show(this.#opening);
    }
  }

  #show({ choice, name, width, height, sized_by_level }) {
    const given = this.#subject.choice;
    this.#choice = choice;
    remember(mapValues(choice, (value, key) => (value === given[key] ? null : value)));
    setText(byId("agent-name"), name);
    document.title = `${name} · DQN-Snake`;
    this.#showWords();
    if (this.#typed) return; // a run's next game must not wipe what is being typed
    for (const id of ["agent", "level", "seed"]) byId(id).value = choice[id];
    byId("wrap").checked = choice.wrap === "1";
    for (const [id, value] of Object.entries({ width, height })) {
      Object.assign(byId(id), { value, disabled: sized_by_level });
    }
  }

  #showWords() {
    for (const option of byId("level").options) {
      if (hasText(`level_${option.value}`)) option.text = text(`level_${option.value}`);
    }
    setText(byId("warning"), fromPython(this.#opening?.warning ?? ""));
  }
}

// Seeds travel as text, since they can be larger than JavaScript's exact numbers.
const successor = (seed) => (/^\d+$/.test(seed) ? String(BigInt(seed) + 1n) : seed);
