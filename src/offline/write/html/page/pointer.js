// The mouse and touch: hovering, dragging, pinching and the wheel.
import { arrowNear } from "./arrows.js";
import { arrowCard, card, itemCard, showTooltip } from "./cards.js";
import { byId } from "./dom.js";
import { exactTime } from "./format.js";
import { pickAt } from "./picking.js";

// A press that moves less is a click.
const DRAG_DISTANCE = 4;

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ move: (to: Point, from: Point, event: PointerEvent) => void, drop?: (at: Point) => void }} Drag */

/**
 * @param {HTMLElement} target
 * @param {MouseEvent} event
 */
function pointIn(target, event) {
  const box = target.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

/**
 * @param {HTMLElement} target
 * @param {object} gestures
 * @param {(at: Point, event: PointerEvent) => Drag} gestures.drag
 * @param {(at: Point) => void} [gestures.click]
 * @param {(factor: number, x: number) => void} [gestures.pinch]
 */
function followPresses(target, { drag, click, pinch }) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  /** @type {Drag | null} */
  let dragging = null;
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    target.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointIn(target, event));
  });
  target.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pointIn(target, event)];
    if (!from || (!dragging && Math.hypot(to.x - from.x, to.y - from.y) < DRAG_DISTANCE)) return;
    dragging ??= drag(from, event);
    const other = [...pressed.values()].find((point) => point !== from);
    if (other) pinch?.((Math.abs(to.x - other.x) + 20) / (Math.abs(from.x - other.x) + 20), other.x);
    else dragging.move(to, from, event);
    pressed.set(event.pointerId, to);
  });
  target.addEventListener("lostpointercapture", (event) => {
    const at = pressed.get(event.pointerId);
    pressed.delete(event.pointerId);
    if (!at || pressed.size > 0) return;
    if (dragging) dragging.drop?.(at);
    else click?.(at);
    dragging = null;
  });
}

/**
 * Marks a range, measures it, and in the end zooms to it.
 * @param {Timeline} timeline
 * @param {Point} start
 * @returns {Drag}
 */
function dragRange({ view }, start) {
  const range = byId("range");
  /** @param {Point} end */
  const edgesUpTo = (end) => [start.x, Math.min(Math.max(end.x, 0), view.width)].sort((a, b) => a - b);
  return {
    move(to, _from, event) {
      const [left, right] = edgesUpTo(to);
      range.hidden = false;
      Object.assign(range.style, { left: `${left}px`, width: `${right - left}px` });
      showTooltip([card([exactTime(view.timeAt(right) - view.timeAt(left))], [])], event);
    },
    drop(at) {
      const [left, right] = edgesUpTo(at);
      range.hidden = true;
      showTooltip([]);
      if (right - left >= DRAG_DISTANCE) view.show(view.timeAt(left), view.timeAt(right) - view.timeAt(left));
    },
  };
}

/** @param {Timeline} timeline */
function connectOverview({ view }) {
  /** @param {Point} point */
  const timeAt = ({ x }) => Math.min(Math.max(x / view.width, 0), 1) * view.duration;
  followPresses(byId("miniature"), {
    click: (at) => view.centre(timeAt(at)),
    drag(start) {
      const [time, slack] = [timeAt(start), (DRAG_DISTANCE / view.width) * view.duration];
      const grip = time - view.begin;
      if (view.span < view.duration && grip >= -slack && grip <= view.span + slack) {
        return { move: (to) => view.show(timeAt(to) - grip, view.span) };
      }
      return { move: (to) => view.show(Math.min(time, timeAt(to)), Math.abs(timeAt(to) - time)) };
    },
  });
}

/** @param {Timeline} timeline */
function connectTooltip(timeline) {
  const { plot } = timeline;
  /** @type {PointerEvent | null} */
  let hovering = null;
  function update() {
    if (!hovering) return;
    const { x, y } = pointIn(plot, hovering);
    const [picked, arrow] = [pickAt(timeline, x, y), arrowNear(timeline.arrows, x, y)];
    const cards = [picked && itemCard(timeline, picked), arrow >= 0 && arrowCard(timeline, arrow)];
    showTooltip(
      cards.filter((each) => each instanceof HTMLElement),
      hovering,
    );
  }
  function stop() {
    hovering = null;
    showTooltip([]);
  }
  plot.addEventListener("pointermove", (event) => {
    if (event.buttons === 0) hovering = event;
    update();
  });
  plot.addEventListener("drawn", update);
  plot.addEventListener("pointerdown", stop);
  plot.addEventListener("pointerleave", stop);
}

/** @param {Timeline} timeline */
export function connectPointer(timeline) {
  const { plot, view } = timeline;
  /** @type {Drag} */
  const dragRows = {
    move(to, from) {
      view.pan(from.x - to.x);
      timeline.top += from.y - to.y;
    },
  };
  followPresses(plot, {
    drag: (start, event) => (event.shiftKey ? dragRange(timeline, start) : dragRows),
    click: ({ x, y }) => timeline.select(pickAt(timeline, x, y)),
    pinch: (factor, x) => view.zoom(factor, x),
  });
  followPresses(byId("axis"), { drag: (start) => dragRange(timeline, start) });
  plot.addEventListener("dblclick", () => timeline.selection && timeline.zoomTo(timeline.selection));
  for (const target of [plot, byId("axis")]) {
    /** @param {WheelEvent} event */
    const turn = (event) => {
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
      // A touchpad's pinch comes as a slow wheel with Ctrl.
      const pace = event.ctrlKey && Math.abs(event.deltaY) < 50 ? 100 : 350;
      if (event.shiftKey) timeline.top += (event.deltaY || event.deltaX) * pixels;
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) view.pan(event.deltaX * pixels);
      else view.zoom(Math.exp((-event.deltaY * pixels) / pace), pointIn(plot, event).x);
    };
    target.addEventListener("wheel", turn, { passive: false });
  }
  connectOverview(timeline);
  connectTooltip(timeline);
}
