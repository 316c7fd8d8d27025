// Draws one moment of a tape. Inside `draw`, lengths are in cells and (x, y) is a cell's centre.
import { drawGround } from "./ground.js";
import { clipToBoard, disc } from "./shapes.js";
import { drawSnake } from "./snake.js";

const MARGIN = 10; // CSS pixels between the frame and the cells

export class BoardCanvas {
  #canvas;
  #colours;

  /** `onStale` is called when the size or the colour scheme has changed. */
  constructor(canvas, onStale) {
    this.#canvas = canvas;
    this.#colours = readColours(canvas);
    new ResizeObserver(onStale).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      this.#colours = readColours(canvas);
      onStale();
    });
  }

  /** `decorate(pen, colours)` may draw on top. */
  draw(tape, moment, decorate) {
    const colours = this.#colours;
    const pen = this.#penFor(tape);
    drawGround(pen, tape, moment, colours);
    pen.save();
    if (tape.wrap) clipToBoard(pen, tape);
    drawSnake(pen, tape, moment, colours);
    pen.restore();
    if (moment.outcome && tape.crash) drawCrash(pen, tape, moment, colours);
    decorate?.(pen, colours);
  }

  clear() {
    const canvas = this.#canvas;
    const pixels = Math.round(canvas.clientWidth * devicePixelRatio);
    if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
    const pen = canvas.getContext("2d");
    pen.reset();
    return pen;
  }

  /** The place under a pointer, in cells. It may lie off the board. */
  placeOf({ clientX, clientY }, { width, height }) {
    const box = this.#canvas.getBoundingClientRect();
    const cell = (box.width - 2 * MARGIN) / Math.max(width, height);
    return [
      (clientX - box.left - box.width / 2) / cell + (width - 1) / 2,
      (clientY - box.top - box.height / 2) / cell + (height - 1) / 2,
    ];
  }

  #penFor({ width, height }) {
    const pen = this.clear();
    const pixels = this.#canvas.width;
    const cell = Math.max(pixels - 2 * MARGIN * devicePixelRatio, 1) / Math.max(width, height);
    pen.translate((pixels - (width - 1) * cell) / 2, (pixels - (height - 1) * cell) / 2);
    pen.scale(cell, cell);
    pen.lineCap = pen.lineJoin = "round";
    return pen;
  }
}

function readColours(element) {
  const style = getComputedStyle(element);
  const read = (name) => style.getPropertyValue(name).trim();
  const channels = (hex) => hex.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  const names = ["ground", "dot", "wall", "food", "ink", "sight", "map"];
  return {
    ...Object.fromEntries(names.map((name) => [name, read(`--board-${name}`)])),
    head: read("--snake-head"),
    body: read("--snake-body").split(/\s+/).map(channels),
  };
}

/** A cross on the edge that the head ran into. */
function drawCrash(pen, tape, { head }, colours) {
  const [from, to] = [tape.trail[head], tape.crash];
  const [x, y] = tape.onBoard(from).map((at, axis) => at + (to[axis] - from[axis]) / 2);
  disc(pen, x, y, 0.27, colours.food);
  pen.strokeStyle = "#ffffff";
  pen.lineWidth = 0.07;
  pen.beginPath();
  for (const slope of [-0.1, 0.1]) {
    pen.moveTo(x - 0.1, y - slope);
    pen.lineTo(x + 0.1, y + slope);
  }
  pen.stroke();
}
