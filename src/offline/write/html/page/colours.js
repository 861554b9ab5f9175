// Gives each name one of the style sheet's colours. The names that take most time get different ones.
import { element } from "./dom.js";
import { OTHER_NAMES } from "./trace.js";

const HUES = 8;
/** And the next one. */
export const NEUTRAL = 8;
export const DIMMED = 10;
export const COLOURS = 11;

/**
 * The names on the tracks of a type that have one label. Its weight is their time, or their count if they are instants.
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
      thread.lines.forEach((line, depth) => this.#findParents(line, thread.lines[depth - 1]));
    }
    const weights = new Float64Array(trace.names.length).fill(-1);
    /** The heaviest first. */
    this.entries = new Map(trace.types.map((type) => [type, this.#entriesOf(type, weights)]));
    /** Where each of many slices has its own name, as files do, colours would mean nothing. */
    this.plainTypes = new Set(
      trace.types.filter((type) => {
        const items = type.lines.reduce((sum, line) => sum + line.end - line.first, 0);
        return (this.entries.get(type)?.length ?? 0) > Math.max(items / 2, 10 * HUES);
      }),
    );
  }

  /**
   * @param {Line} line
   * @param {Line | undefined} above
   */
  #findParents(line, above) {
    if (!line.type.isDescribed || above?.type !== line.type) return;
    const { items, names } = this.trace;
    for (let item = line.first; item < line.end; item++) {
      const around = items.begunBy(above, items.begin[item]);
      if (around < above.first || items.end[around] < items.end[item]) continue;
      const parent = items.nameOf(around);
      if (names[parent].type === line.type) continue;
      for (let part = items.firstPart[item]; part < items.firstPart[item + 1]; part++) {
        const name = items.partName[part];
        if (names[name].type === line.type) this.parentOf.set(name, parent);
      }
    }
  }

  /**
   * @param {Type} type
   * @param {Float64Array} weights By name; negative until it is met. A name is on the tracks of only one type.
   */
  #entriesOf(type, weights) {
    const { items, names } = this.trace;
    const areInstants = type.shape === "instants";
    const met = [];
    for (const line of type.lines) {
      for (let item = line.first; item < line.end; item++) {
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
   * @param {Type} states
   */
  #causesOf(states) {
    const { items } = this.trace;
    /** @type {Map<number, { name: number, length: number }>} */
    const causes = new Map();
    for (const line of states.lines) {
      const calls = line.thread.lines.find(({ type }) => type.role !== "work") ?? line;
      if (calls.type.shape !== "slices" || calls.type.isDescribed || !calls.type.isShown) continue;
      for (let item = line.first; item < line.end; item++) {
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
   * @param {Type} type
   * @param {number} first
   */
  #assignFrom(type, first) {
    const causes = type.shape === "states" ? this.#causesOf(type) : null;
    let next = first;
    for (const [rank, { label, names }] of (this.entries.get(type) ?? []).entries()) {
      const cause = causes?.get(names[0]);
      let colour;
      if (this.plainTypes.has(type)) colour = NEUTRAL + (rank % 2);
      else if (causes && label === "Running") colour = NEUTRAL;
      else colour = cause ? this.ofName[cause.name] : next++ % HUES;
      for (const name of names) this.ofName[name] = colour;
    }
    return next - first;
  }

  /**
   * Work has the colour of its span, whose name it has.
   * @param {Type} work
   */
  #followSpans(work) {
    const regions = this.trace.types.filter((type) => type !== work && type.shape === "slices");
    const entries = regions.flatMap((type) => this.entries.get(type) ?? []);
    const colours = new Map(entries.map(({ label, names }) => [label, this.ofName[names[0]]]));
    for (const { label, names } of this.entries.get(work) ?? []) {
      for (const name of names) this.ofName[name] = colours.get(label) ?? this.ofName[name];
    }
  }

  /** Each type goes on in the palette where the one above stopped, so that neighbours differ if they can. */
  assign() {
    const { types } = this.trace;
    let first = 0;
    for (const type of [...types.filter((each) => each.isShown), ...types.filter((each) => !each.isShown)]) {
      const taken = Math.min(this.#assignFrom(type, first), HUES - 3);
      if (type.role !== "work") first += taken;
    }
    for (const type of types.filter(({ role }) => role === "work")) this.#followSpans(type);
    for (const [name, parent] of this.parentOf) this.ofName[name] = this.ofName[parent];
  }
}
