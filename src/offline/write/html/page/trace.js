// The trace as the page holds it, decoded from what ../html.cpp writes.
import { Reader } from "./bytes.js";
import { Items } from "./items.js";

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
      task.threads.push({ index: threads++, name: reader.text() || `Thread ${index}`, task, lanes: [] });
    }
    tasks.push(task);
  }
  return tasks;
}

/**
 * @param {Reader} reader
 * @param {EventType[]} types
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

/** @param {EventType} type */
function rankOf(type) {
  if (type.isMinor) return 6;
  if (type.isSinceLast) return 5;
  return type.leads ? 0 : 1 + ["slices", "states", "instants", "counter"].indexOf(type.shape);
}

export class Trace {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    const reader = new Reader(bytes);
    /** @type {Outline} */
    this.outline = JSON.parse(reader.text());
    this.tasks = readTasks(reader);
    this.threads = this.tasks.flatMap((task) => task.threads);
    this.names = readNames(reader, this.outline.types);
    this.items = new Items(reader, this.outline.types);
    /** @type {Lane[]} In order of their items. */
    this.lanes = [];
    this.kinds = this.#readLanes(reader);
    this.arrows = readArrows(reader);
  }

  /** @param {Reader} reader */
  #readLanes(reader) {
    const { items } = this;
    /** @type {Kind[]} */
    const all = this.outline.types.map((type) => ({ type, order: 0, isShown: true, lanes: [], low: 0, high: 0 }));
    for (let left = reader.natural(); left > 0; left--) {
      const [thread, kind, first] = [this.threads[reader.natural()], all[reader.natural()], items.size];
      const isCounter = kind.type.shape === "counter";
      items.readLane(reader, kind.type.shape);
      const lane = { kind, thread, first, end: items.size };
      for (const lanes of [this.lanes, thread.lanes, kind.lanes]) lanes.push(lane);
      for (let item = first; isCounter && item < lane.end; item++) {
        kind.low = Math.min(kind.low, items.low[item]);
        kind.high = Math.max(kind.high, items.high[item]);
        if (kind.type.isSinceLast && item > first) items.begin[item] = items.end[item - 1];
      }
    }
    const kinds = all.filter((kind) => kind.lanes.length > 0);
    kinds.sort((a, b) => rankOf(a.type) - rankOf(b.type) || a.type.number - b.type.number);
    kinds.forEach((kind, order) => (kind.order = order));
    for (const thread of this.threads) thread.lanes.sort((a, b) => a.kind.order - b.kind.order);
    return kinds;
  }

  /**
   * A counter's last value holds until then.
   * @param {Lane} lane
   */
  endOf({ kind, thread, end }) {
    if (kind.type.isSinceLast) return this.items.end[end - 1];
    if (!thread.lanes.some((lane) => lane.kind.type.shape === "states")) return this.outline.duration;
    return thread.lanes.reduce((latest, lane) => Math.max(latest, this.items.end[lane.end - 1]), 0);
  }
}
