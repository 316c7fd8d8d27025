// Draws one moment of a tape. Inside `draw`, lengths are in cells and (x, y) is a cell's centre.
import { disc } from "./shapes.js";
import { drawSnake } from "./snake.js";

const MARGIN = 10; // CSS pixels between the frame and the cells
const LARGEST_DOTTED_BOARD = 40;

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
    const pen = this.#blankPen(tape);
    drawDots(pen, tape, colours);
    if (moment.food) drawFood(pen, moment.food, colours);
    drawSnake(pen, tape.trail, moment, colours);
    if (moment.outcome && tape.crash) {
      drawCrash(pen, tape.trail[moment.head], tape.crash, colours);
    }
    decorate?.(pen, colours);
  }

  #blankPen({ width, height }) {
    const canvas = this.#canvas;
    const pixels = Math.round(canvas.clientWidth * devicePixelRatio);
    if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
    const cell = (pixels - 2 * MARGIN * devicePixelRatio) / Math.max(width, height);
    const pen = canvas.getContext("2d");
    pen.reset();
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
  return {
    ground: read("--board-ground"),
    dot: read("--board-dot"),
    food: read("--board-food"),
    ink: read("--board-ink"),
    sight: read("--board-sight"),
    head: read("--snake-head"),
    body: read("--snake-body").split(/\s+/).map(channels),
  };
}

function drawDots(pen, { width, height }, colours) {
  pen.strokeStyle = colours.dot;
  if (width !== height) {
    pen.lineWidth = 0.06;
    pen.beginPath();
    pen.roundRect(-0.53, -0.53, width + 0.06, height + 0.06, 0.25);
    pen.stroke();
  }
  if (Math.max(width, height) > LARGEST_DOTTED_BOARD) return;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) disc(pen, x, y, 0.05, colours.dot);
  }
}

function drawFood(pen, [x, y], colours) {
  const glow = pen.createRadialGradient(x, y, 0.2, x, y, 0.95);
  glow.addColorStop(0, `${colours.food}55`);
  glow.addColorStop(1, `${colours.food}00`);
  disc(pen, x, y, 0.95, glow);
  disc(pen, x, y + 0.03, 0.32, colours.food);
  disc(pen, x - 0.11, y - 0.07, 0.07, "#ffffff88");
  pen.fillStyle = "#5fc63f";
  pen.beginPath();
  pen.ellipse(x + 0.11, y - 0.34, 0.14, 0.065, -0.6, 0, 2 * Math.PI);
  pen.fill();
}

/** A cross on the edge that the head ran into. */
function drawCrash(pen, [headX, headY], [crashX, crashY], colours) {
  const [x, y] = [(headX + crashX) / 2, (headY + crashY) / 2];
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
