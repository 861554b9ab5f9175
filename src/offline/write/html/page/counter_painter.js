// Paints a counter as steps. A column of pixels spans all the values in its time, so no peak is lost.
import { pixelOf } from "./raster.js";

/**
 * @param {Scene} scene
 * @param {Band} band
 */
export function paintCounter({ raster, trace, view, theme }, band) {
  const { items } = trace;
  const { line } = band;
  const [edge, spread, area] = [1, 0.55, 0.2].map((opacity) => pixelOf(theme.counter, opacity));
  const inset = band.height > 8 ? 2 : 0;
  // In halves, since the whole range may be too much for a double.
  const range = line.type.high / 2 - line.type.low / 2 || 1;
  /** @param {number} value */
  const yOf = (value) =>
    band.top + band.height - 1 - Math.round(((value / 2 - line.type.low / 2) / range) * (band.height - 1 - inset));
  const zero = yOf(0);
  const width = Math.min(Math.floor(view.xOf(trace.endOf(line))) + 1, raster.width);

  let next = items.reaching(line, view.begin);
  let held = next > line.first ? items.last[next - 1] : NaN;
  for (let x = 0; x < width; x++) {
    const until = x === raster.width - 1 ? view.end : view.timeAt(x + 1);
    const isInside = next < line.end && items.begin[next] < view.timeAt(x);
    let [low, high] = isInside || Number.isNaN(held) ? [Infinity, -Infinity] : [held, held];
    for (; next < line.end && items.begin[next] <= until; next++) {
      low = Math.min(low, items.low[next]);
      high = Math.max(high, items.high[next]);
      if (items.end[next] > until) break;
      held = items.last[next];
    }
    if (low > high) continue;
    const [top, bottom] = [yOf(high), yOf(low) + 1];
    raster.fill(x, x + 1, Math.min(top, zero), Math.max(bottom, zero + 1), area);
    raster.fill(x, x + 1, top, bottom, spread);
    raster.fill(x, x + 1, top, top + 1, edge);
  }
}
