// The names beside the rows in view. They are elements, so that they can be read out and reached by keys.
import { byId, element } from "./dom.js";
import { counted, roundQuantity } from "./format.js";

const NAME_HEIGHT = 17;

/**
 * @param {HTMLElement} name
 * @param {number} top
 * @param {number} height
 */
function placeName(name, top, height) {
  Object.assign(name.style, { top: `${top}px`, height: `${height}px` });
  return name;
}

/**
 * @param {Timeline} timeline
 * @param {VisibleRow} row
 */
function headingOf(timeline, { task, top, height }) {
  const heading = element("button", "task", element("span", "", task.label));
  heading.title = [task.label, task.place, counted(task.threads.length, "thread")].filter(Boolean).join("\n");
  heading.dataset.thread = String(task.threads[0].index);
  heading.setAttribute("aria-expanded", String(task.isOpen));
  heading.addEventListener("click", (event) => {
    const isOpen = !task.isOpen;
    for (const each of event.shiftKey ? timeline.trace.tasks : [task]) each.isOpen = isOpen;
    timeline.rearrange();
  });
  return placeName(heading, top, height);
}

/**
 * An element for the top of each track. The first also has the thread's name.
 * @param {Timeline} timeline
 * @param {VisibleRow} row
 * @param {Thread} thread
 */
function namesOf(timeline, row, thread) {
  const name = element("span", "thread", timeline.layout.labelOf(thread));
  name.title = [thread.task.label, thread.task.place, thread.name].filter(Boolean).join("\n");
  const tracks = row.bands.filter(
    (band, index) => !row.isFlat && band.height >= NAME_HEIGHT && band.line.type !== row.bands[index - 1]?.line.type,
  );
  if (tracks.length === 0) return [placeName(element("div", "", name), row.top, Math.max(row.height, NAME_HEIGHT))];
  return tracks.map(({ line, top, height }, index) => {
    const { type } = line;
    const { low, high } = type;
    const track = element("span", "track", type.name);
    if (type.shape === "counter") {
      track.append(
        element("small", "", `${low && roundQuantity(low, type.unit)} to ${roundQuantity(high, type.unit)}`),
      );
    }
    track.title = type.name;
    return placeName(element("div", "", ...(index === 0 ? [name, track] : [track])), top, height);
  });
}

/** @param {Timeline} timeline */
export function showRowNames(timeline) {
  const names = [];
  for (const [index, row] of timeline.rows.entries()) {
    if (!row.thread) {
      names.push(headingOf(timeline, row));
      continue;
    }
    // Of thin rows, every so many have a name, if no heading is in its way.
    const every = Math.ceil(NAME_HEIGHT / row.height);
    const isNamed = (row.thread.index - (timeline.layout.hasHeadings ? row.task.threads[0].index : 0)) % every === 0;
    const hasRoom = timeline.rows.slice(index, index + every).every(({ thread }) => thread);
    if (isNamed && hasRoom) names.push(...namesOf(timeline, row, row.thread));
  }
  const list = byId("row-names");
  const focused = /** @type {HTMLElement | null} */ (list.querySelector(":focus"));
  list.replaceChildren(...names);
  if (focused) names.find((name) => name.dataset.thread === focused.dataset.thread)?.focus({ preventScroll: true });
}
