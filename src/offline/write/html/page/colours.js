// Gives each name one of the style sheet's colours. The names that take most time get different ones.
import { element } from "./dom.js";
import { OTHER_NAMES } from "./trace.js";

/** @import { Trace } from "./trace.js" */

const HUES = 8;
/** And the next one. */
export const NEUTRAL = 8;
export const DIMMED = 10;
export const COLOURS = 11;

/**
 * The names of a kind that have one label. Its weight is their time, or their count if they are instants.
 * @typedef {{ label: string, weight: number, names: number[] }} LegendEntry
 */

/** @param {number} colour */
export function swatch(colour) {
  const made = element("span", "swatch");
  made.style.background = `var(--colour-${colour})`;
  return made;
}

/** The style sheet's colours, for the canvases. */
export function readTheme() {
  const style = getComputedStyle(document.documentElement);
  /** @param {string} name */
  const read = (name) => style.getPropertyValue(`--${name}`).trim();
  return {
    page: read("page"),
    panel: read("panel"),
    rule: read("rule"),
    text: read("text"),
    muted: read("muted"),
    arrow: read("arrow"),
    counter: read("counter"),
    colours: Array.from({ length: COLOURS }, (_, colour) => read(`colour-${colour}`)),
  };
}

/** @typedef {ReturnType<typeof readTheme>} Theme */

export class Colouring {
  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
    this.ofName = new Uint8Array(trace.names.length).fill(NEUTRAL);
    /** @type {Map<number, number>} A workflow's task has the colour of the process around it. */
    this.parentOf = new Map();
    for (const thread of trace.threads) {
      thread.lanes.forEach((lane, depth) => this.#findParents(lane, thread.lanes[depth - 1]));
    }
    const weights = new Float64Array(trace.names.length).fill(-1);
    /** The heaviest first. */
    this.entries = new Map(trace.kinds.map((kind) => [kind, this.#entriesOf(kind, weights)]));
    /** Where each of many slices has its own name, as files do, colours would mean nothing. */
    this.plainKinds = new Set(
      trace.kinds.filter((kind) => {
        const items = kind.lanes.reduce((sum, lane) => sum + lane.end - lane.first, 0);
        return (this.entries.get(kind)?.length ?? 0) > Math.max(items / 2, 10 * HUES);
      }),
    );
  }

  /**
   * @param {Lane} lane
   * @param {Lane | undefined} above
   */
  #findParents(lane, above) {
    if (!lane.kind.type.isDescribed || above?.kind !== lane.kind) return;
    const { items, names } = this.trace;
    for (let item = lane.first; item < lane.end; item++) {
      const around = items.begunBy(above, items.begin[item]);
      if (around < above.first || items.end[around] < items.end[item]) continue;
      const parent = items.nameOf(around);
      if (names[parent].type === lane.kind.type) continue;
      for (let part = items.firstPart[item]; part < items.firstPart[item + 1]; part++) {
        const name = items.partName[part];
        if (names[name].type === lane.kind.type) this.parentOf.set(name, parent);
      }
    }
  }

  /**
   * @param {Kind} kind
   * @param {Float64Array} weights By name; negative until it is met. A name has only one kind.
   */
  #entriesOf(kind, weights) {
    const { items, names } = this.trace;
    const areInstants = kind.type.shape === "instants";
    const met = [];
    for (const lane of kind.lanes) {
      for (let item = lane.first; item < lane.end; item++) {
        const whole = areInstants ? items.count[item] : items.end[item] - items.begin[item];
        for (let part = items.firstPart[item]; part < items.firstPart[item + 1]; part++) {
          const name = items.partName[part];
          if (weights[name] < 0) met.push(name);
          weights[name] = Math.max(weights[name], 0) + whole * items.partShare[part];
        }
      }
    }
    /** @type {Map<string, LegendEntry>} */
    const byLabel = new Map();
    for (const name of met) {
      if (name === OTHER_NAMES || this.parentOf.has(name)) continue;
      const { label } = names[name];
      const entry = byLabel.get(label) ?? { label, weight: 0, names: [] };
      entry.weight += weights[name];
      entry.names.push(name);
      byLabel.set(label, entry);
    }
    return [...byLabel.values()].sort((a, b) => b.weight - a.weight);
  }

  /**
   * By state: the name of a slice that lasts exactly as long as it once does, such as the call that causes it.
   * @param {Kind} states
   */
  #causesOf(states) {
    const { items } = this.trace;
    /** @type {Map<number, { name: number, length: number }>} */
    const causes = new Map();
    for (const lane of states.lanes) {
      const [calls] = lane.thread.lanes;
      if (calls.kind.type.shape !== "slices" || calls.kind.type.isDescribed || !calls.kind.isShown) continue;
      for (let item = lane.first; item < lane.end; item++) {
        const length = items.end[item] - items.begin[item];
        if (length <= (causes.get(items.nameOf(item))?.length ?? 0)) continue;
        const call = items.begunBy(calls, items.begin[item]);
        if (call < calls.first || items.begin[call] !== items.begin[item] || items.end[call] !== items.end[item])
          continue;
        causes.set(items.nameOf(item), { name: items.nameOf(call), length });
      }
    }
    return causes;
  }

  /**
   * Returns how many colours it took.
   * @param {Kind} kind
   * @param {number} first
   */
  #assignFrom(kind, first) {
    const causes = kind.type.shape === "states" ? this.#causesOf(kind) : null;
    let next = first;
    for (const [rank, { label, names }] of (this.entries.get(kind) ?? []).entries()) {
      const cause = causes?.get(names[0]);
      let colour;
      if (this.plainKinds.has(kind)) colour = NEUTRAL + (rank % 2);
      else if (causes && label === "Running") colour = NEUTRAL;
      else colour = cause ? this.ofName[cause.name] : next++ % HUES;
      for (const name of names) this.ofName[name] = colour;
    }
    return next - first;
  }

  /** Each kind goes on in the palette where the one above stopped, so that neighbours differ if they can. */
  assign() {
    const { kinds } = this.trace;
    let first = 0;
    for (const kind of [...kinds.filter((each) => each.isShown), ...kinds.filter((each) => !each.isShown)]) {
      first += Math.min(this.#assignFrom(kind, first), HUES - 3);
    }
    for (const [name, parent] of this.parentOf) this.ofName[name] = this.ofName[parent];
  }
}
