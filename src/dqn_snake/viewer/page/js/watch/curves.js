// Small charts of a run's metrics over the moves trained.
import { byId, fromTemplate } from "../dom.js";
import { compact, percent, text, whole } from "../text/language.js";

const FORMATS = {
  mean_score: (score) => score.toFixed(1),
  win_rate: percent,
  mean_moves_to_win: whole,
  loss: (loss) => loss.toPrecision(2),
};

/** `curves` holds [moves, value] points by name. `marked` is a number of moves, or null. */
export function showCurves(curves, marked) {
  const drawn = Object.entries(curves).filter(([, points]) => points.length);
  const end = Math.max(...drawn.map(([, points]) => points.at(-1)[0]), marked, 1);
  const charts = drawn.map(([name, points]) => chart(name, points, end, marked));
  byId("curves").replaceChildren(...charts);
}

/** A round number for the top of a scale. */
function roundedUp(value) {
  if (value <= 0) return 1;
  const step = 10 ** Math.floor(Math.log10(value)) / 2;
  return Math.ceil(value / step) * step;
}

function chart(name, points, end, marked) {
  const values = points.map(([, value]) => value);
  const bottom = Math.min(...values, 0);
  const top = name === "win_rate" ? 1 : roundedUp(Math.max(...values));
  const x = (moves) => ((100 * moves) / end).toFixed(2);
  const y = (value) => (100 - (100 * (value - bottom)) / (top - bottom)).toFixed(2);
  const places = points.map(([moves, value]) => `${x(moves)},${y(value)}`);
  const line = `M${places[0]} L${places.join(" ")}`;
  const [, value] = points.findLast(([moves]) => moves <= (marked ?? end)) ?? [];

  const figure = fromTemplate("curve-template");
  const part = (selector) => figure.querySelector(selector);
  figure.dataset.curve = name;
  part("figcaption span").textContent = text(name);
  part(".top").textContent = name === "win_rate" ? "100%" : compact(top);
  part(".bottom").textContent = compact(bottom);
  part("b").textContent = value === undefined ? "–" : FORMATS[name](value);
  part(".end").textContent = text("curveEnd", { moves: compact(end) });
  part(".line").setAttribute("d", line);
  part(".area").setAttribute("d", `${line} V100 H${x(points[0][0])} Z`);
  if (marked !== null) part(".marker").setAttribute("d", `M${x(marked)},0 V100`);
  return figure;
}
