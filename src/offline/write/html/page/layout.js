// Stacks the rows. Bands are made only for those in view, since there may be very many.
import { firstWhere } from "./items.js";

const HEADING_HEIGHT = 24;
const LINE_HEIGHT = 18;
const STATE_HEIGHT = 6;
const COUNTER_HEIGHT = 28;
const THIN_HEIGHT = 4;
const ROW_PADDING = 3;
const LARGEST_SCALE = 2.2;

/** @param {Line} line */
const isCounterLine = (line) => line.type.shape === "counter";

/**
 * What is drawn last is on top: the first track's innermost slices, and instants.
 * @param {Line} line
 */
function paintingOrderOf({ type }) {
  if (type.shape === "states") return -Number.MAX_SAFE_INTEGER;
  return type.shape === "instants" ? 1 : -type.order;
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
   * Its lines in the order in which they cover each other. Counters are left out unless there is nothing else.
   * @param {Thread} thread
   */
  flatLinesOf(thread) {
    const shown = thread.lines.filter((line) => line.type.isShown);
    const lines = shown.filter((line) => !isCounterLine(line));
    return lines.length === 0 ? shown.slice(0, 1) : lines.sort((a, b) => paintingOrderOf(a) - paintingOrderOf(b));
  }

  /**
   * @param {Thread} thread
   * @param {number} top
   */
  #arrange(thread, top) {
    const shown = thread.lines.filter((line) => line.type.isShown);
    const isThin = this.density === "thin";
    if (isThin || (this.density === "line" && !shown.every(isCounterLine))) {
      const height = isThin ? THIN_HEIGHT : LINE_HEIGHT + 2;
      const band = { top: top + (isThin ? 0 : 1), height: isThin ? height - 1 : LINE_HEIGHT - 1 };
      return { height, isFlat: true, bands: this.flatLinesOf(thread).map((line) => ({ line, ...band })) };
    }
    const hasSlices = shown.some((line) => line.type.shape === "slices");
    const padding = Math.floor(ROW_PADDING * this.scale);
    let bottom = top + padding;
    const bands = shown.map((line) => {
      const isStrip = hasSlices && line.type.shape === "states";
      const height = Math.floor(
        this.scale * (isCounterLine(line) ? COUNTER_HEIGHT : isStrip ? STATE_HEIGHT : LINE_HEIGHT),
      );
      bottom += height;
      return { line, top: bottom - height, height: height - 1 };
    });
    return { height: Math.max(bottom - top, padding + LINE_HEIGHT) + padding, isFlat: false, bands };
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
        // Low in the first line, so that an arrow along the row does not strike out labels.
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
   * The top of a line, or else of its row, if that is shown.
   * @param {Line} line
   */
  topOf(line) {
    const row = this.rows.find(({ thread }) => thread === line.thread);
    return row && (this.#arrange(line.thread, row.top).bands.find((band) => band.line === line) ?? row).top;
  }
}
