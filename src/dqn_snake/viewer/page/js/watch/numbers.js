// The table of a network's outputs, what its columns mean, and the list of its inputs.
import { DEGREES, NAMES } from "../directions.js";
import { byId, fromTemplate, setGauge, setText, showWhen } from "../dom.js";
import { percent, text } from "../text/language.js";

const TURNS = ["turnLeft", "straight", "turnRight"];
const HIGH_RISK = 0.5;

const decimal = (number) => number?.toFixed(3).replace("-", "−") ?? "–";
const signed = (number) => (number >= 0 ? "+" : "") + decimal(number);

/** Which columns a thought has, and so which of them need explaining. */
function columnsOf(thought) {
  if (!thought) return {};
  const { turned, value, choices } = thought;
  const risk = choices[0].risk !== null;
  return { known: true, turned, unturned: !turned, value: value !== null, risk };
}

export function explainColumns(thoughts) {
  const held = thoughts.flatMap((thought) => Object.entries(columnsOf(thought)));
  const facts = Object.fromEntries(held.filter(([, holds]) => holds));
  byId("explanation").hidden = !facts.known;
  showWhen(byId("explanation"), facts);
}

export function showChoices(card, thought, stopped) {
  const body = card.querySelector("tbody");
  const choices = thought?.choices ?? [];
  if (body.rows.length !== choices.length) {
    body.replaceChildren(...choices.map(() => fromTemplate("choice-template")));
  }
  showWhen(card.querySelector(".numbers"), { ...columnsOf(thought), stopped: !thought && stopped });
  setText(card.querySelector(".after"), thought ? text("afterMove", thought) : "");
  setText(card.querySelector(".value"), decimal(thought?.value));

  const best = Math.max(...choices.map(({ q }) => q ?? -Infinity));
  for (const [index, { action, chosen, fatal, back, q, advantage, risk }] of choices.entries()) {
    const part = (selector) => body.rows[index].querySelector(selector);
    body.rows[index].classList.toggle("chosen", chosen);
    part("svg").style.rotate = `${DEGREES[action]}deg`;
    setText(part("th span"), text(thought.turned ? TURNS[index] : NAMES[action]));
    setGauge(part(".gauge"), barLength(q, best));
    setText(part(".remark"), fatal ? text("crashes") : back ? text("goesStraight") : "");
    part(".remark").classList.toggle("high", fatal);
    setText(part(".q"), decimal(q));
    setText(part(".advantage"), signed(advantage));
    setText(part(".risk"), percent(risk));
    part(".risk").classList.toggle("high", risk > HIGH_RISK);
  }
}

/** Measured from the best move alone, since one deadly move would flatten all other differences. */
function barLength(q, best) {
  return q === null ? 0 : Math.max(1 - (best - q) / (Math.abs(best) || 1), 0);
}

export function showInputs(card, inputs) {
  const [details, list] = [card.querySelector(".inputs"), card.querySelector(".input-list")];
  details.hidden = inputs.length === 0;
  setText(details.querySelector("summary"), text("inputs", { count: inputs.length }));
  if (!details.open) return;
  if (list.children.length !== 2 * inputs.length) {
    const pair = () => [document.createElement("dt"), document.createElement("dd")];
    list.replaceChildren(...inputs.flatMap(pair));
  }
  for (const [index, [name, value]] of inputs.entries()) {
    setText(list.children[2 * index], name);
    setText(list.children[2 * index + 1], decimal(value));
  }
}
