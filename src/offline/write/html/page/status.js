// The line under the timeline, which says how much of the trace the page has and shows.
import { byId } from "./dom.js";
import { counted, exactNumber, exactTime, roundTime } from "./format.js";

/**
 * @param {Trace} trace
 * @param {View} view
 */
function detailOf({ outline, items, resolution }, view) {
  if (items.size === outline.allItems) {
    return outline.duration > Number.MAX_SAFE_INTEGER
      ? "Every slice is kept; times after 104 days are rounded"
      : "Every slice is kept, exact to the nanosecond";
  }
  const rule = `On busy rows, what is shorter than ${roundTime(resolution)} is summarised`;
  return resolution > view.span / view.width ? `${rule}, and hatched when wide` : `${rule}: under a pixel now`;
}

/**
 * @param {Timeline} timeline
 * @param {{ drawn: unknown[], inView: number }} arrows
 */
export function showStatus({ trace, view }, { drawn, inView }) {
  const { allArrows } = trace.outline;
  const kept = trace.arrows.count;
  const shown = `${drawn.length < inView ? `${drawn.length} of ` : ""}${counted(inView, "arrow")} in view`;
  const sample = `a sample of ${exactNumber(kept)} among ${exactNumber(allArrows)}`;
  byId("in-view").textContent = `${roundTime(view.span)} from ${exactTime(view.begin)}`;
  byId("arrows-in-view").textContent = inView === 0 && kept === allArrows ? "" : shown;
  if (kept < allArrows) byId("arrows-in-view").append(`, from ${sample}`);
  byId("detail").textContent = detailOf(trace, view);
}
