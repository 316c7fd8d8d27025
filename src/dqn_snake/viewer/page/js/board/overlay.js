// What the network sees, drawn from its own inputs. The rest of the board is dimmed.
import { line } from "./shapes.js";

export function drawSight(pen, colours, { head, cells, targets, room }) {
  if (cells.length) dimAllBut(pen, colours, [head, ...targets, ...cells]);
  pen.globalCompositeOperation = "destination-over"; // under the snake, whose colours stay clean
  for (const [x, y, blocked] of cells) {
    pen.beginPath();
    pen.roundRect(x - 0.47, y - 0.47, 0.94, 0.94, 0.14);
    pen.fillStyle = pen.strokeStyle = colours.sight;
    pen.globalAlpha = 0.07 + 0.55 * blocked;
    pen.fill();
    pen.globalAlpha = 0.4 + 0.6 * blocked;
    pen.lineWidth = 0.03;
    pen.stroke();
  }
  pen.globalCompositeOperation = "source-over";
  pen.globalAlpha = 0.7;
  pen.strokeStyle = colours.ink;
  pen.lineWidth = 0.05;
  pen.setLineDash([0.02, 0.17]);
  for (const target of targets) {
    line(pen, halfCellToward(head, target), halfCellToward(target, head));
  }
  pen.setLineDash([]);
  pen.globalAlpha = 1;
  for (const [x, y, share] of room) drawLabel(pen, colours, x, y, `${Math.round(100 * share)}%`);
}

/** A frame round the cell that the head is about to enter. */
export function drawChoice(pen, colours, [x, y], [dx, dy]) {
  pen.strokeStyle = colours.ink;
  pen.lineWidth = 0.06;
  pen.beginPath();
  pen.roundRect(x + dx - 0.47, y + dy - 0.47, 0.94, 0.94, 0.14);
  pen.stroke();
}

function halfCellToward([x, y], [toX, toY]) {
  const share = 0.5 / Math.hypot(toX - x, toY - y);
  return [x + share * (toX - x), y + share * (toY - y)];
}

function dimAllBut(pen, colours, cells) {
  const BEYOND = 100; // cells: past the edge of any board
  const distinct = new Map(cells.map(([x, y]) => [`${x},${y}`, [x, y]]));
  pen.beginPath();
  pen.rect(-BEYOND, -BEYOND, 2 * BEYOND, 2 * BEYOND);
  for (const [x, y] of distinct.values()) pen.rect(x - 0.5, y - 0.5, 1, 1);
  pen.fillStyle = `${colours.ground}99`;
  pen.fill("evenodd");
}

function drawLabel(pen, colours, x, y, label) {
  const SCALE = 100; // browsers round a font's size to whole pixels, or raise a tiny one
  pen.save();
  pen.translate(x, y);
  pen.scale(1 / SCALE, 1 / SCALE);
  pen.font = `700 ${0.27 * SCALE}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.strokeStyle = colours.ground;
  pen.lineWidth = 0.09 * SCALE;
  pen.strokeText(label, 0, 0);
  pen.fillStyle = colours.ink;
  pen.fillText(label, 0, 0);
  pen.restore();
}
