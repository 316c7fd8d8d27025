// The snake. Gaps between its coils, a fade from head to tail and chevrons that point toward the
// head keep its path readable on a full board.
import { atEachCopy, disc, line } from "./shapes.js";

const WIDTH = 0.68;
const TIP_WIDTH = 0.36;
const TAPER = 1.6; // cells over which the tail narrows
const TAPER_STEPS = 24;
const SHORTEST_FADE = 14; // a shorter snake uses only the first colours
const CHEVRON_SPACING = 2;
const PUPIL = "#0f1726";

export function drawSnake(pen, tape, { head, tail, food, outcome }, colours) {
  const { trail } = tape;
  const fade = Math.max(head - tail, SHORTEST_FADE);
  const colourAt = (index) => blend(colours.body, (head - index) / fade);
  const taperEnd = Math.min(tail + TAPER, head);

  for (let step = 0; step < TAPER_STEPS; step++) {
    const share = step / TAPER_STEPS;
    const index = tail + (taperEnd - tail) * share;
    const width = WIDTH - (WIDTH - TIP_WIDTH) * (1 - share) ** 2;
    const point = pointAt(trail, index);
    atEachCopy(pen, tape, [point], () => disc(pen, ...point, width / 2, colourAt(index)));
  }
  pen.lineWidth = WIDTH;
  for (const [start, end] of straightStretches(trail, taperEnd, head)) {
    const [from, to] = [pointAt(trail, start), pointAt(trail, end)];
    const gradient = pen.createLinearGradient(...from, ...to);
    for (const stop of [0, 1 / 3, 2 / 3, 1]) {
      gradient.addColorStop(stop, colourAt(start + (end - start) * stop));
    }
    pen.strokeStyle = gradient;
    atEachCopy(pen, tape, [from, to], () => line(pen, from, to));
  }
  drawChevrons(pen, tape, tail + 1, head - 1);
  drawHead(pen, tape, head, food, outcome && outcome !== "won", colours);
}

/** The place at a fractional index of the trail. */
function pointAt(trail, index) {
  const [[x, y], [nextX, nextY]] = [trail[Math.floor(index)], trail[Math.ceil(index)]];
  return [x + (nextX - x) * (index % 1), y + (nextY - y) * (index % 1)];
}

function stepInto(trail, index) {
  return [trail[index][0] - trail[index - 1][0], trail[index][1] - trail[index - 1][1]];
}

function isCorner(trail, index) {
  const [before, after] = [trail[index - 1], trail[index + 1]];
  return before[0] !== after[0] && before[1] !== after[1];
}

function* straightStretches(trail, first, last) {
  let start = first;
  for (let index = Math.floor(first) + 1; index < last; index++) {
    if (isCorner(trail, index)) {
      yield [start, index];
      start = index;
    }
  }
  if (start < last) yield [start, last];
}

function blend(stops, share) {
  const place = Math.min(share, 0.9999) * (stops.length - 1);
  const [from, to] = stops.slice(Math.floor(place));
  return `rgb(${from.map((part, i) => part + (to[i] - part) * (place % 1)).join(" ")})`;
}

/** They stay on their cells, since marks that travelled with the body would strobe at speed. */
function drawChevrons(pen, tape, first, last) {
  pen.strokeStyle = "#ffffff70";
  pen.lineWidth = 0.06;
  pen.beginPath();
  const start = Math.ceil(first / CHEVRON_SPACING) * CHEVRON_SPACING;
  for (let index = start; index < last; index += CHEVRON_SPACING) {
    chevron(pen, tape.onBoard(pointAt(tape.trail, index - 0.5)), stepInto(tape.trail, index), 0.11);
  }
  pen.stroke();
}

/** Adds a `>` that points along (dx, dy) to the pen's path. */
function chevron(pen, [x, y], [dx, dy], size) {
  const [backX, backY] = [x - (dx * size) / 2, y - (dy * size) / 2];
  pen.moveTo(backX - dy * size, backY + dx * size);
  pen.lineTo(x + (dx * size) / 2, y + (dy * size) / 2);
  pen.lineTo(backX + dy * size, backY - dx * size);
}

function drawHead(pen, tape, head, food, dead, colours) {
  const [x, y] = tape.onBoard(pointAt(tape.trail, head));
  // From a little behind, so that the face swings round corners.
  const [front, behind] = [head, Math.max(head - 0.6, 0)].map((at) => pointAt(tape.trail, at));
  const facing = Math.atan2(front[1] - behind[1], front[0] - behind[0]);
  const gaze = food ? Math.atan2(food[1] - y, food[0] - x) - facing : 0;
  atEachCopy(pen, tape, [[x, y]], () => {
    pen.save();
    pen.translate(x, y);
    pen.rotate(facing);
    drawFace(pen, gaze, dead, colours);
    pen.restore();
  });
}

function drawFace(pen, gaze, dead, colours) {
  disc(pen, 0, 0, 0.44, colours.head);
  pen.strokeStyle = PUPIL;
  pen.lineWidth = 0.05;
  for (const side of [-0.2, 0.2]) {
    disc(pen, 0.1, side, 0.15, "#ffffff");
    if (dead) line(pen, [0.1, side - 0.08], [0.1, side + 0.08]);
    else disc(pen, 0.1 + 0.05 * Math.cos(gaze), side + 0.05 * Math.sin(gaze), 0.088, PUPIL);
  }
}
