// The trace as the page holds it, decoded from what ../html.cpp writes.
import { Reader } from "./bytes.js";
import { Items } from "./items.js";
import { Spans } from "./spans.js";

/** In a summary, all names but the main ones. */
export const OTHER_NAMES = 0;

/** @param {Reader} reader */
function readTasks(reader) {
  /** @type {Task[]} */
  const tasks = [];
  let threads = 0;
  const size = reader.natural();
  // They count from 1, as in the tables.
  for (let number = 1; number <= size; number++) {
    const [name, host, pid] = [reader.text(), reader.text(), reader.natural()];
    const label = size === 1 && name ? name : `Task ${number}${name && `: ${name}`}`;
    const place = [pid && `pid ${pid}`, host && `on ${host}`].filter(Boolean).join(" ");
    /** @type {Task} */
    const task = { label, place, threads: [], isOpen: true };
    for (let index = 1, count = reader.natural(); index <= count; index++) {
      task.threads.push({ index: threads++, name: reader.text() || `Thread ${index}`, task, lines: [] });
    }
    tasks.push(task);
  }
  return tasks;
}

/**
 * @param {Reader} reader
 * @param {Type[]} types
 */
function readNames(reader, types) {
  /** @type {Name[]} */
  const names = [{ type: types[0], label: "Other names", source: "" }];
  for (let left = reader.natural(); left > 0; left--) {
    names.push({ type: types[reader.natural()], label: reader.text(), source: reader.text() });
  }
  return names;
}

/** @param {Reader} reader */
function readArrows(reader) {
  const count = reader.natural();
  const column = () => new Float64Array(count);
  const arrows = {
    count,
    sent: column(),
    received: column(),
    sender: new Uint32Array(count),
    receiver: new Uint32Array(count),
    /** Not a number for a flow. */
    size: column(),
    tag: column(),
  };
  for (let arrow = 0, time = 0; arrow < count; arrow++) {
    arrows.sent[arrow] = time += reader.number();
    arrows.received[arrow] = time + reader.natural();
    arrows.sender[arrow] = reader.natural();
    const code = reader.natural();
    arrows.receiver[arrow] = code >>> 1;
    arrows.size[arrow] = code & 1 ? NaN : reader.natural();
    arrows.tag[arrow] = code & 1 ? NaN : reader.number();
  }
  return arrows;
}

/** @param {Type} type */
function rankOf(type) {
  if (type.isMinor) return 6;
  if (type.isSinceLast) return 5;
  return type.leads || type.role === "work" ? 0 : 1 + ["slices", "states", "instants", "counter"].indexOf(type.shape);
}

export class Trace {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    const reader = new Reader(bytes);
    /** @type {Outline} */
    this.outline = JSON.parse(reader.text());
    this.tasks = readTasks(reader);
    this.threads = this.tasks.flatMap((task) => task.threads);
    /** @type {Type[]} */
    const types = this.outline.types.map((type) => ({ ...type, order: 0, isShown: true, lines: [], low: 0, high: 0 }));
    this.names = readNames(reader, types);
    this.items = new Items(reader, types);
    /** @type {Line[]} In order of their items. */
    this.lines = [];
    /** Those that have tracks, in their order. */
    this.types = this.#readLines(reader, types);
    this.spans = new Spans(this.items, this.lines, types);
    this.arrows = readArrows(reader);
    /** On busy lines, what is shorter may be summarised. */
    this.resolution = 2 ** reader.natural();
  }

  /**
   * @param {Reader} reader
   * @param {Type[]} all
   */
  #readLines(reader, all) {
    const { items } = this;
    for (let left = reader.natural(); left > 0; left--) {
      const [thread, type, first] = [this.threads[reader.natural()], all[reader.natural()], items.size];
      const isCounter = type.shape === "counter";
      items.readLine(reader, type.shape);
      const line = { type, thread, first, end: items.size };
      for (const lines of [this.lines, thread.lines, type.lines]) lines.push(line);
      for (let item = first; isCounter && item < line.end; item++) {
        type.low = Math.min(type.low, items.low[item]);
        type.high = Math.max(type.high, items.high[item]);
        if (type.isSinceLast && item > first) items.begin[item] = items.end[item - 1];
      }
    }
    const types = all.filter((type) => type.lines.length > 0);
    types.sort((a, b) => rankOf(a) - rankOf(b) || a.number - b.number);
    types.forEach((type, order) => (type.order = order));
    for (const thread of this.threads) thread.lines.sort((a, b) => a.type.order - b.type.order);
    return types;
  }

  /**
   * A counter's last value holds until then.
   * @param {Line} line
   */
  endOf({ type, thread, end }) {
    if (type.isSinceLast) return this.items.end[end - 1];
    if (!thread.lines.some((line) => line.type.shape === "states")) return this.outline.duration;
    return thread.lines.reduce((latest, line) => Math.max(latest, this.items.end[line.end - 1]), 0);
  }
}
