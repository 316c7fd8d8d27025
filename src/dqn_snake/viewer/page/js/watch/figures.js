// Score, moves and hunger, and the line that says how the game ended.
import { byId, setGauge, setText } from "../dom.js";
import { text, whole } from "../text/language.js";

export function showFigures(tape, { score, bestScore, move, hunger, outcome }) {
  showFigure("score", score, "best-score", bestScore);
  showFigure("moves", move, "all-moves", tape.outcome ? tape.moves : null);
  showFigure("hunger", hunger, "hunger-limit", tape.hungerLimit);
  byId("outcome").dataset.outcome = outcome ?? "";
  setText(byId("outcome"), outcome ? text("ending", { outcome: text(outcome), move }) : "");
  const changed = Number.isInteger(tape.forkedAt);
  const note = text(changed ? "changedAt" : "growth", { move: tape.forkedAt, score });
  setText(byId("timeline-note"), score === undefined ? "" : note);
  byId("timeline-note").classList.toggle("changed", changed);
}

export function clearFigures() {
  showFigures({}, {});
}

/** The words that name a shared game, which has no form to do so. */
export function caption({ width, height, wrap, seed, game }) {
  const parts = [`${width}×${height}`, wrap && text("wrap"), seed && text("deal", { seed, game })];
  return parts.filter(Boolean).join(" · ");
}

function showFigure(id, value, limitId, limit) {
  setText(byId(id), value === undefined ? "–" : whole(value));
  setText(byId(limitId), limit ? `/ ${whole(limit)}` : "");
  setGauge(byId(`${id}-gauge`), limit ? value / limit : 0);
}
