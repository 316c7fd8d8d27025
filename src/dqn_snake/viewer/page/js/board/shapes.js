// Shapes that several drawings share.
export function disc(pen, x, y, radius, fill) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

export function line(pen, from, to) {
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  pen.stroke();
}

/** Adds a `>` that points along (dx, dy) to the pen's path. */
export function chevron(pen, [x, y], [dx, dy], size) {
  const [backX, backY] = [x - (dx * size) / 2, y - (dy * size) / 2];
  pen.moveTo(backX - dy * size, backY + dx * size);
  pen.lineTo(x + (dx * size) / 2, y + (dy * size) / 2);
  pen.lineTo(backX + dy * size, backY - dx * size);
}
