// Finds the item at a point, and the neighbours of an item.

/**
 * The item of a line that is nearest to a time, and how far it is.
 * @param {Items} items
 * @param {Line} line
 * @param {number} time
 */
function nearestItem(items, line, time) {
  const before = items.begunBy(line, time);
  const since = before < line.first ? Infinity : Math.max(time - items.end[before], 0);
  const until = before + 1 < line.end ? items.begin[before + 1] - time : Infinity;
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
  for (const { line } of bands.reverse()) {
    const { shape } = line.type;
    const { item, distance } = nearestItem(items, line, time);
    const pixels = (distance / view.span) * view.width;
    if (shape === "counter") {
      const held = items.begunBy(line, time);
      if (held >= line.first && time <= trace.endOf(line)) return { line, item: held };
    }
    if (pixels <= (shape === "instants" ? 6 : 2)) return { line, item };
  }
  return null;
}

/**
 * The next along the line, or the nearest on the next line. With nothing selected, one in the middle of the view.
 * @param {Timeline} timeline
 * @param {number} along
 * @param {number} down
 * @returns {Picked | null}
 */
export function pickNeighbour({ trace, view, layout, rows, selection }, along, down) {
  const { items } = trace;
  if (!selection) {
    const line = rows.flatMap((row) => row.bands).find((band) => band.top >= 0)?.line;
    return line ? { line, item: nearestItem(items, line, view.begin + view.span / 2).item } : null;
  }
  const { line, item } = selection;
  if (down === 0) return { line, item: Math.min(Math.max(item + along, line.first), line.end - 1) };
  const lines = layout.rows.flatMap(({ thread }) => thread?.lines.filter(({ type }) => type.isShown) ?? []);
  const next = lines[lines.indexOf(line) + down];
  const middle = (Math.max(items.begin[item], view.begin) + Math.min(items.end[item], view.end)) / 2;
  return next ? { line: next, item: nearestItem(items, next, middle).item } : selection;
}
