// The time axis. Far into a run its labels count from a base, which keeps them short and exact.
import { blankContext, byId, canvasById } from "./dom.js";
import { HOUR, MINUTE, SECOND, exactTime } from "./format.js";

const TICK_SPACING = 84;
const CLOCK_STEPS = [SECOND, MINUTE]
  .flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit))
  .concat([1, 2, 3, 6, 12, 24].map((count) => count * HOUR));

/** @param {number} least */
function stepFrom(least) {
  const onClock = least > SECOND && CLOCK_STEPS.find((step) => step >= least);
  if (onClock) return onClock;
  const unit = least > SECOND ? 24 * HOUR : 1;
  const power = unit * 10 ** Math.max(Math.floor(Math.log10(least / unit)), 0);
  return [1, 2, 5].map((count) => count * power).find((step) => step >= least) ?? 10 * power;
}

/**
 * Returns the places of the ticks.
 * @param {View} view
 * @param {Theme} theme
 */
export function drawAxis(view, theme) {
  const canvas = canvasById("axis");
  const context = blankContext(canvas);
  const step = stepFrom((view.span * TICK_SPACING) / view.width);
  const round = step >= MINUTE ? Infinity : step >= SECOND ? HOUR : 10 ** Math.ceil(Math.log10(view.span) + 0.5);
  const needsBase = view.end > 1000 * step || (view.end > MINUTE && step < SECOND);
  const base = needsBase ? view.begin - (view.begin % Math.min(round, step < SECOND ? SECOND : Infinity)) : 0;
  byId("axis-base").textContent = base > 0 ? `${exactTime(base)} +` : "";

  const places = [];
  context.fillStyle = theme.muted;
  for (let tick = Math.ceil((view.begin - base) / step); base + tick * step <= view.end; tick++) {
    const x = Math.round(view.xOf(base + tick * step));
    const label = exactTime(tick * step);
    places.push(x);
    context.fillRect(x, canvas.clientHeight - 7, 1, 7);
    if (x + 4 + context.measureText(label).width <= view.width) context.fillText(label, x + 4, 12);
  }
  return places;
}
