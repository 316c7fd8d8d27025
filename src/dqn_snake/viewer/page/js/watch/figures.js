// Score, moves and hunger, and the banner that says how the game ended.
import { byId, setGauge, setText } from "../dom.js";
import { text, whole } from "../text/language.js";

export function showFigures(tape, { score, move, hunger, outcome }) {
  showFigure("score", score, "best-score", tape.bestScore);
  showFigure("moves", move, "all-moves", tape.outcome ? tape.moves : null);
  showFigure("hunger", hunger, "hunger-limit", tape.hungerLimit);
  byId("outcome").dataset.outcome = outcome ?? "";
  setText(byId("outcome"), outcome ? text("ending", { outcome: text(outcome), move }) : "");
}

function showFigure(id, value, limitId, limit) {
  setText(byId(id), whole(value));
  setText(byId(limitId), limit ? `/ ${whole(limit)}` : "");
  setGauge(byId(`${id}-gauge`), limit ? value / limit : 0);
}
