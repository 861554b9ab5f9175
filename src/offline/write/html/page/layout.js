// Stacks the rows. Bands are made only for those in view, since there may be very many.
import { firstWhere } from "./items.js";

/** @import { Trace } from "./trace.js" */

const HEADING_HEIGHT = 24;
const LANE_HEIGHT = 18;
const STATE_HEIGHT = 6;
const COUNTER_HEIGHT = 28;
const THIN_HEIGHT = 4;
const ROW_PADDING = 3;
const LARGEST_SCALE = 2.2;

/** @param {Lane} lane */
const isCounterLane = (lane) => lane.kind.type.shape === "counter";

/**
 * What is drawn last is on top: the first track's innermost slices, and instants.
 * @param {Lane} lane
 */
function layerOf({ kind }) {
  if (kind.type.shape === "states") return -Number.MAX_SAFE_INTEGER;
  return kind.type.shape === "instants" ? 1 : -kind.order;
}

export class Layout {
  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
    /** "full", "line" or "thin". */
    this.density = "full";
    /** Of full rows, which grow to use the room there is. */
    this.scale = 1;
    this.filter = "";
    /** A task with one thread is just that row. */
    this.hasHeadings = trace.tasks.length < trace.threads.length;
    /** @type {Row[]} */
    this.rows = [];
    this.height = 0;
    /** By thread: where its arrows begin and end, or not a number if it is filtered out. */
    this.anchors = new Float64Array(trace.threads.length);
  }

  /** @param {Thread} thread */
  labelOf(thread) {
    if (this.hasHeadings) return thread.name;
    const { label } = thread.task;
    const saysNothing = /^(main|thread [\d.]+)$/i.test(thread.name) || label.includes(thread.name);
    return saysNothing ? label : `${label} › ${thread.name}`;
  }

  /**
   * Its lanes in the order in which they cover each other. Counters are left out unless there is nothing else.
   * @param {Thread} thread
   */
  flatLanesOf(thread) {
    const shown = thread.lanes.filter((lane) => lane.kind.isShown);
    const lanes = shown.filter((lane) => !isCounterLane(lane));
    return lanes.length === 0 ? shown.slice(0, 1) : lanes.sort((a, b) => layerOf(a) - layerOf(b));
  }

  /**
   * @param {Thread} thread
   * @param {number} top
   */
  #arrange(thread, top) {
    const shown = thread.lanes.filter((lane) => lane.kind.isShown);
    const isThin = this.density === "thin";
    if (isThin || (this.density === "line" && !shown.every(isCounterLane))) {
      const height = isThin ? THIN_HEIGHT : LANE_HEIGHT + 2;
      const band = { top: top + (isThin ? 0 : 1), height: isThin ? height - 1 : LANE_HEIGHT - 1 };
      return { height, isFlat: true, bands: this.flatLanesOf(thread).map((lane) => ({ lane, ...band })) };
    }
    const hasSlices = shown.some((lane) => lane.kind.type.shape === "slices");
    const padding = Math.floor(ROW_PADDING * this.scale);
    let bottom = top + padding;
    const bands = shown.map((lane) => {
      const isStrip = hasSlices && lane.kind.type.shape === "states";
      const height = Math.floor(
        this.scale * (isCounterLane(lane) ? COUNTER_HEIGHT : isStrip ? STATE_HEIGHT : LANE_HEIGHT),
      );
      bottom += height;
      return { lane, top: bottom - height, height: height - 1 };
    });
    return { height: Math.max(bottom - top, padding + LANE_HEIGHT) + padding, isFlat: false, bands };
  }

  /** @param {number} room The height of the view. */
  rebuild(room) {
    this.scale = 1;
    this.#stack();
    if (this.density !== "full" || this.height >= room) return;
    this.scale = Math.min(room / this.height, LARGEST_SCALE);
    this.#stack();
  }

  #stack() {
    this.rows = [];
    this.height = 0;
    this.anchors.fill(NaN);
    const filter = this.filter.toLowerCase();
    /** @param {string} text */
    const passes = (text) => text.toLowerCase().includes(filter);
    for (const task of this.trace.tasks) {
      const isWanted = filter === "" || passes(`${task.label} ${task.place}`);
      const threads = isWanted ? task.threads : task.threads.filter((thread) => passes(thread.name));
      if (this.hasHeadings && threads.length > 0) {
        this.rows.push({ task, thread: null, top: this.height, height: HEADING_HEIGHT });
        this.height += HEADING_HEIGHT;
      }
      for (const thread of threads) {
        if (!task.isOpen) {
          this.anchors[thread.index] = this.height - HEADING_HEIGHT / 2;
          continue;
        }
        const { height, bands } = this.#arrange(thread, 0);
        this.rows.push({ task, thread, top: this.height, height });
        // Low in the first lane, so that an arrow along the row does not strike out labels.
        const [first] = bands;
        this.anchors[thread.index] = this.height + (first ? first.top + 0.85 * first.height : height / 2);
        this.height += height;
      }
    }
  }

  /**
   * The rows between two heights, with positions that count from the first.
   * @param {number} top
   * @param {number} bottom
   */
  visible(top, bottom) {
    const { rows } = this;
    const first = firstWhere(0, rows.length, (index) => rows[index].top + rows[index].height > top);
    const end = firstWhere(first, rows.length, (index) => rows[index].top >= bottom);
    return rows.slice(first, end).map((row) => {
      /** @type {VisibleRow} */
      const placed = { ...row, top: row.top - top, bands: [], isFlat: false };
      return row.thread ? Object.assign(placed, this.#arrange(row.thread, placed.top)) : placed;
    });
  }

  /**
   * The top of a lane, or else of its row, if that is shown.
   * @param {Lane} lane
   */
  topOf(lane) {
    const row = this.rows.find(({ thread }) => thread === lane.thread);
    return row && (this.#arrange(lane.thread, row.top).bands.find((band) => band.lane === lane) ?? row).top;
  }
}
