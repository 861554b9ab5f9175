// The strip above the axis: the whole run in small, with a frame around what is in view.
import { blankContext, byId, canvasById } from "./dom.js";
import { Raster } from "./raster.js";
import { RowPainter } from "./row_painter.js";
import { View } from "./view.js";

/** @param {Timeline} timeline */
export function drawOverview({ trace, layout, theme, highlight }) {
  const canvas = canvasById("miniature");
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const whole = Object.assign(new View(trace.outline.duration, () => {}), { width });
  const threads = trace.threads.filter((thread) => thread.lines.some((line) => line.type.isShown));
  const count = Math.min(threads.length, height);
  const pitch = Math.min(height / count, 11);
  const margin = (height - count * pitch) / 2;
  const rows = Array.from({ length: count }, (_, index) => {
    const top = Math.floor(margin + index * pitch);
    const band = { top, height: Math.floor(margin + (index + 1) * pitch) - top - (pitch >= 4 ? 1 : 0) };
    const lines = layout.flatLinesOf(threads[Math.floor((index * threads.length) / count)]);
    return { isFlat: true, bands: lines.map((line) => ({ line, ...band })) };
  });
  const raster = new Raster();
  raster.clear(width, height);
  new RowPainter(blankContext(canvas), { raster, trace, view: whole, theme, highlight }).paint(rows);
}

/** @param {View} view */
export function placeWindow(view) {
  const frame = byId("window");
  frame.hidden = view.span === view.duration;
  frame.style.left = `min(${(100 * view.begin) / view.duration}%, 100% - 3px)`;
  frame.style.width = `${(100 * view.span) / view.duration}%`;
}
