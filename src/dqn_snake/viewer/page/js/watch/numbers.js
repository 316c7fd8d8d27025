// The table of the network's outputs, and the list of its inputs.
import { DEGREES, NAMES } from "../directions.js";
import { byId, fromTemplate, setGauge, setText } from "../dom.js";
import { percent, text } from "../text/language.js";

const TURNS = ["turnLeft", "straight", "turnRight"];
const HIGH_RISK = 0.5;
const SHORTEST_BAR = 0.08;

const decimal = (number) => number?.toFixed(3).replace("-", "−") ?? "–";
const signed = (number) => (number >= 0 ? "+" : "") + decimal(number);

export function showChoices({ choices, value, turned }) {
  const body = byId("choices").tBodies[0];
  if (body.rows.length !== choices.length) {
    body.replaceChildren(...choices.map(() => fromTemplate("choice-template")));
  }
  // Q-values of one position lie close together, so the bars run from the worst to the best.
  const qs = choices.map(({ q }) => q);
  const [worst, best] = [Math.min(...qs), Math.max(...qs)];
  for (const [index, { action, chosen, q, advantage, risk }] of choices.entries()) {
    const part = (selector) => body.rows[index].querySelector(selector);
    body.rows[index].classList.toggle("chosen", chosen);
    part("svg").style.rotate = `${DEGREES[action]}deg`;
    setText(part("span"), text(turned ? TURNS[index] : NAMES[action]));
    setGauge(part(".gauge"), Math.max((q - worst) / (best - worst || 1), SHORTEST_BAR));
    setText(part(".q"), decimal(q));
    setText(part(".advantage"), signed(advantage));
    setText(part(".risk"), percent(risk));
    part(".risk").classList.toggle("high", risk > HIGH_RISK);
  }
  for (const column of ["advantage", "risk"]) {
    for (const cell of byId("choices").querySelectorAll(`.${column}`)) {
      cell.hidden = choices[0][column] === null;
    }
  }
  byId("value-line").hidden = value === null;
  setText(byId("value"), decimal(value));
}

export function showInputs(inputs) {
  byId("inputs").hidden = inputs.length === 0;
  setText(byId("inputs-title"), text("inputs", { count: inputs.length }));
  if (!byId("inputs").open) return;
  const list = byId("input-list");
  if (list.children.length !== 2 * inputs.length) {
    const pair = () => [document.createElement("dt"), document.createElement("dd")];
    list.replaceChildren(...inputs.flatMap(pair));
  }
  for (const [index, [name, value]] of inputs.entries()) {
    setText(list.children[2 * index], name);
    setText(list.children[2 * index + 1], decimal(value));
  }
}
