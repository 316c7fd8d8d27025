// What the network sees, drawn from its own inputs. The rest of the board is dimmed.
import { STEPS } from "../directions.js";
import { atEachCopy, clipToBoard, line, square } from "./shapes.js";

const SMALLEST_LABEL = 11; // CSS pixels

export function drawSight(pen, colours, tape, { sight, direction }) {
  const { head, cells, blocks, targets, room } = sight;
  if (cells.length) dimAllBut(pen, colours, [head, ...targets, ...cells]);
  drawCells(pen, colours, cells);
  drawBlocks(pen, colours, tape, blocks, [head, ...cells]);
  drawBearings(pen, colours, head, targets);
  drawFrame(pen, colours.ink, tape.beside(head, direction));
  for (const [way, share] of room) {
    drawLabel(pen, colours, tape.beside(head, way), STEPS[way], `${Math.round(100 * share)}%`);
  }
}

export function drawFrame(pen, colour, [x, y]) {
  pen.strokeStyle = colour;
  pen.lineWidth = 0.08;
  square(pen, x, y, 0.94);
  pen.stroke();
}

function drawCells(pen, colours, cells) {
  pen.save();
  pen.globalCompositeOperation = "destination-over"; // under the snake, whose colours stay clean
  pen.fillStyle = pen.strokeStyle = colours.sight;
  pen.lineWidth = 0.03;
  for (const [x, y, blocked] of cells) {
    square(pen, x, y, 0.94);
    pen.globalAlpha = 0.07 + 0.55 * blocked;
    pen.fill();
    pen.globalAlpha = 0.4 + 0.6 * blocked;
    pen.stroke();
  }
  pen.restore();
}

/** The coarse map: one number for each 3x3 block. It keeps off the cells that are read singly. */
function drawBlocks(pen, colours, tape, blocks, cells) {
  pen.save();
  clipToBoard(pen, tape);
  allBut(pen, cells);
  pen.clip("evenodd");
  pen.fillStyle = pen.strokeStyle = colours.map;
  pen.lineWidth = 0.04;
  for (const [x, y, free] of blocks) {
    atEachCopy(pen, tape, [[x - 1, y - 1], [x + 1, y + 1]], () => {
      square(pen, x, y, 2.88);
      pen.globalAlpha = 0.6;
      pen.stroke();
      pen.globalAlpha = 0.5 * (1 - free);
      pen.fill();
    });
  }
  pen.restore();
}

function drawBearings(pen, colours, head, targets) {
  pen.save();
  pen.globalAlpha = 0.7;
  pen.strokeStyle = colours.ink;
  pen.lineWidth = 0.05;
  pen.setLineDash([0.02, 0.17]);
  for (const target of targets) {
    line(pen, halfCellToward(head, target), halfCellToward(target, head));
  }
  pen.restore();
}

function halfCellToward([x, y], [toX, toY]) {
  const share = 0.5 / Math.hypot(toX - x, toY - y);
  return [x + share * (toX - x), y + share * (toY - y)];
}

function dimAllBut(pen, colours, cells) {
  allBut(pen, cells);
  pen.fillStyle = `${colours.ground}99`;
  pen.fill("evenodd");
}

/** Everything but these cells, as the pen's new path under the even-odd rule. */
function allBut(pen, cells) {
  const BEYOND = 100; // cells: past the edge of any board
  const distinct = new Map(cells.map(([x, y]) => [`${x},${y}`, [x, y]]));
  pen.beginPath();
  pen.rect(-BEYOND, -BEYOND, 2 * BEYOND, 2 * BEYOND);
  for (const [x, y] of distinct.values()) pen.rect(x - 0.5, y - 0.5, 1, 1);
}

/** On a cell beside the head. Where cells are small it keeps its size, and stands further off. */
function drawLabel(pen, colours, [x, y], [dx, dy], label) {
  const transform = pen.getTransform();
  const [cell, middle] = [transform.a, transform.transformPoint({ x, y })];
  const size = Math.max(0.27 * cell, SMALLEST_LABEL * devicePixelRatio);
  pen.save();
  pen.resetTransform();
  pen.font = `700 ${size}px system-ui, sans-serif`;
  const place = (from, step, half) => {
    const wanted = from + step * Math.max(half - cell / 2, 0);
    return Math.min(Math.max(wanted, half), pen.canvas.width - half);
  };
  const { width } = pen.measureText(label);
  const at = [place(middle.x, dx, width / 2), place(middle.y, dy, 0.8 * size)];
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.strokeStyle = colours.ground;
  pen.lineWidth = size / 3;
  pen.strokeText(label, ...at);
  pen.fillStyle = colours.ink;
  pen.fillText(label, ...at);
  pen.restore();
}
