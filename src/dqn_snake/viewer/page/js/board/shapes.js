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

/** A rounded square, as the pen's new path. */
export function square(pen, x, y, side) {
  pen.beginPath();
  pen.roundRect(x - side / 2, y - side / 2, side, side, 0.14);
}

export function clipToBoard(pen, { width, height }) {
  pen.beginPath();
  pen.rect(-0.5, -0.5, width, height);
  pen.clip();
}

/** Draws a shape round these points wherever it shows: more than once, across edges that wrap. */
export function atEachCopy(pen, { width, height, wrap }, points, draw) {
  if (!wrap) return draw();
  const laps = (axis, side) => {
    const places = points.map((point) => point[axis]);
    return [Math.min(...places), Math.max(...places) + 0.99].map((at) => Math.floor(at / side));
  };
  const [[left, right], [top, bottom]] = [laps(0, width), laps(1, height)];
  for (let across = left; across <= right; across++) {
    for (let down = top; down <= bottom; down++) {
      pen.save();
      pen.translate(-across * width, -down * height);
      draw();
      pen.restore();
    }
  }
}
