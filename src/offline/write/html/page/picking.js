// Finds the item at a point, and the neighbours of an item.

/** @import { Timeline } from "./timeline.js" */
/** @import { Items } from "./items.js" */

/**
 * The item of a lane that is nearest to a time, and how far it is.
 * @param {Items} items
 * @param {Lane} lane
 * @param {number} time
 */
function nearestItem(items, lane, time) {
  const before = items.begunBy(lane, time);
  const since = before < lane.first ? Infinity : Math.max(time - items.end[before], 0);
  const until = before + 1 < lane.end ? items.begin[before + 1] - time : Infinity;
  return since <= until ? { item: before, distance: since } : { item: before + 1, distance: until };
}

/**
 * @param {Timeline} timeline
 * @param {number} x
 * @param {number} y
 * @returns {Picked | null}
 */
export function pickAt({ trace, view, rows }, x, y) {
  const { items } = trace;
  const time = view.timeAt(x);
  const bands = rows.flatMap((row) => row.bands).filter(({ top, height }) => y >= top && y <= top + height);
  for (const { lane } of bands.reverse()) {
    const { shape } = lane.kind.type;
    const { item, distance } = nearestItem(items, lane, time);
    const pixels = (distance / view.span) * view.width;
    if (shape === "counter") {
      const held = items.begunBy(lane, time);
      if (held >= lane.first && time <= trace.endOf(lane)) return { lane, item: held };
    }
    if (pixels <= (shape === "instants" ? 6 : 2)) return { lane, item };
  }
  return null;
}

/**
 * The next along the lane, or the nearest on the next lane. With nothing selected, one in the middle of the view.
 * @param {Timeline} timeline
 * @param {number} along
 * @param {number} down
 * @returns {Picked | null}
 */
export function pickNeighbour({ trace, view, layout, rows, selection }, along, down) {
  const { items } = trace;
  if (!selection) {
    const lane = rows.flatMap((row) => row.bands).find((band) => band.top >= 0)?.lane;
    return lane ? { lane, item: nearestItem(items, lane, view.begin + view.span / 2).item } : null;
  }
  const { lane, item } = selection;
  if (down === 0) return { lane, item: Math.min(Math.max(item + along, lane.first), lane.end - 1) };
  const lanes = layout.rows.flatMap(({ thread }) => thread?.lanes.filter(({ kind }) => kind.isShown) ?? []);
  const next = lanes[lanes.indexOf(lane) + down];
  const middle = (Math.max(items.begin[item], view.begin) + Math.min(items.end[item], view.end)) / 2;
  return next ? { lane: next, item: nearestItem(items, next, middle).item } : selection;
}
