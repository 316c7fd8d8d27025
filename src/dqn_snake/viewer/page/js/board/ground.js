// What the snake moves over: the board's edge, its cells, the walls and the food.
import { disc } from "./shapes.js";

const LARGEST_DOTTED_BOARD = 40;
const WALL_INSET = 0.05;

export function drawGround(pen, tape, { walls, food }, colours) {
  drawEdge(pen, tape, colours);
  if (Math.max(tape.width, tape.height) <= LARGEST_DOTTED_BOARD) {
    for (let y = 0; y < tape.height; y++) {
      for (let x = 0; x < tape.width; x++) disc(pen, x, y, 0.05, colours.dot);
    }
  }
  if (food) drawFood(pen, food, colours);
  drawWalls(pen, walls, colours); // over the food's glow
}

/** A square board's edge is its frame, unless it wraps. */
function drawEdge(pen, { width, height, wrap }, colours) {
  if (width === height && !wrap) return;
  pen.strokeStyle = wrap ? colours.wall : colours.dot;
  pen.lineWidth = 0.06;
  pen.setLineDash(wrap ? [0.25, 0.25] : []);
  pen.beginPath();
  pen.roundRect(-0.53, -0.53, width + 0.06, height + 0.06, 0.25);
  pen.stroke();
  pen.setLineDash([]);
}

/** Neighbouring walls join into one shape. */
function drawWalls(pen, walls, colours) {
  const known = new Set(walls.map(String));
  const has = (x, y) => known.has(`${x},${y}`);
  const side = 1 - 2 * WALL_INSET;
  pen.beginPath();
  for (const [x, y] of walls) {
    const [right, below] = [Number(has(x + 1, y)), Number(has(x, y + 1))];
    const add = (across, down) =>
      pen.roundRect(x - side / 2, y - side / 2, side + across, side + down, 0.14);
    add(right, 0);
    add(right && below && Number(has(x + 1, y + 1)), below);
  }
  pen.fillStyle = colours.wall;
  pen.fill();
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
