// Draws messages and flows. Thousands at once would hide the rows, so it draws a fair choice of those in view.

const MOST_DRAWN = 250;
// Of more than that, one is drawn for so many pixels of width.
const SAMPLE_SPACING = 10;

/** @typedef {{ arrow: number, x0: number, y0: number, x1: number, y1: number }} DrawnArrow */

/**
 * Between 0 and 1, and always the same, so that an arrow stays as the view moves.
 * @param {number} arrow
 */
function hashOf(arrow) {
  let bits = Math.imul(arrow + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32;
}

/**
 * An arrow is in view if it touches the time shown, and one of its rows is shown.
 * @param {Timeline} timeline
 */
export function chooseArrows({ trace: { arrows }, view, layout: { anchors }, top, plot }) {
  const height = plot.clientHeight;
  const { begin, end } = view;
  const found = [];
  for (let arrow = 0; arrow < arrows.count; arrow++) {
    if (arrows.sent[arrow] > end || arrows.received[arrow] < begin) continue;
    const [y0, y1] = [anchors[arrows.sender[arrow]] - top, anchors[arrows.receiver[arrow]] - top];
    if (!Number.isNaN(y0 + y1) && ((y0 >= 0 && y0 <= height) || (y1 >= 0 && y1 <= height))) found.push(arrow);
  }
  const chosen =
    found.length <= MOST_DRAWN
      ? found
      : found.filter((arrow) => hashOf(arrow) * found.length < view.width / SAMPLE_SPACING);
  /** @type {DrawnArrow[]} */
  const drawn = chosen.map((arrow) => {
    const [x0, x1] = [view.xOf(arrows.sent[arrow]), view.xOf(arrows.received[arrow])];
    const [y0, y1] = [anchors[arrows.sender[arrow]] - top, anchors[arrows.receiver[arrow]] - top];
    // A canvas loses precision far outside itself.
    const [left, right] = [Math.max(x0, -20), Math.min(x1, view.width + 20)];
    const slope = x1 > x0 ? (y1 - y0) / (x1 - x0) : 0;
    return { arrow, x0: left, y0: y0 + (left - x0) * slope, x1: right, y1: y1 + (right - x1) * slope };
  });
  return { drawn, inView: found.length };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {DrawnArrow[]} drawn
 * @param {Theme} theme
 */
export function drawArrows(context, drawn, theme) {
  const head = drawn.length > 80 ? 5 : 7;
  context.save();
  context.strokeStyle = context.fillStyle = theme.arrow;
  context.globalAlpha = Math.min(Math.max(3 / Math.sqrt(drawn.length), 0.25), 0.8);
  for (const { x0, y0, x1, y1 } of drawn) {
    const angle = Math.atan2(y1 - y0, x1 - x0);
    context.beginPath();
    context.moveTo(x0, y0);
    context.lineTo(x1, y1);
    context.stroke();
    context.beginPath();
    context.moveTo(x1, y1);
    for (const turn of [-0.4, 0.4]) {
      context.lineTo(x1 - head * Math.cos(angle + turn), y1 - head * Math.sin(angle + turn));
    }
    context.fill();
  }
  context.restore();
}

/**
 * @param {DrawnArrow[]} drawn
 * @param {number} x
 * @param {number} y
 */
export function arrowNear(drawn, x, y) {
  let [nearest, least] = [-1, 3];
  for (const { arrow, x0, y0, x1, y1 } of drawn) {
    const [dx, dy] = [x1 - x0, y1 - y0];
    const along = Math.min(Math.max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0), 1);
    const distance = Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
    if (distance < least) [nearest, least] = [arrow, distance];
  }
  return nearest;
}
