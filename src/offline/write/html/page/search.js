// Finds items by their label, source line or attributes, and dims the others.
import { DIMMED } from "./colours.js";
import { byId, inputById } from "./dom.js";
import { exactNumber } from "./format.js";
import { firstWhere } from "./items.js";
import { OTHER_NAMES } from "./trace.js";

export class Highlighting {
  /**
   * @param {Trace} trace
   * @param {Uint8Array} colours By name.
   * @param {string} query Part of a text, in any case, or a whole label in quotes.
   */
  constructor({ items, names }, colours, query) {
    this.items = items;
    this.colours = colours;
    this.isSearching = query !== "";
    /** By part. */
    this.isMatch = new Uint8Array(this.isSearching ? items.partName.length : 0);
    /** @type {number[]} */
    this.matches = [];
    if (!this.isSearching) return;

    const whole = /^"(.*)"$/s.exec(query)?.[1];
    const piece = query.toLowerCase();
    /** @param {Name} name */
    const fits = ({ label, source }) =>
      whole === undefined ? `${label}\n${source}`.toLowerCase().includes(piece) : asTyped(label) === whole;
    const isFitting = Uint8Array.from(names, (name, number) => Number(number !== OTHER_NAMES && fits(name)));
    /** @param {{ type: Type, value: number }} attribute */
    const isFittingText = ({ type, value }) => type.shape !== "counter" && isFitting[value] === 1;
    for (let item = 0; item < items.size; item++) {
      const isFound = items.attributesAt[item] !== 0 && items.attributesOf(item).some(isFittingText);
      let hasMatch = false;
      for (let part = items.firstPart[item]; part < items.firstPart[item + 1]; part++) {
        if (!isFound && !isFitting[items.partName[part]]) continue;
        this.isMatch[part] = 1;
        hasMatch = true;
      }
      if (hasMatch) this.matches.push(item);
    }
  }

  /** @param {number} part */
  colourOf(part) {
    return this.isSearching && !this.isMatch[part] ? DIMMED : this.colours[this.items.partName[part]];
  }

  /**
   * The match after or before an item in order of time, going round at the ends, and its place from 1.
   * @param {number} time
   * @param {number} item Decides among those of the same time.
   * @param {number} direction 1 or -1.
   */
  neighbourOf(time, item, direction) {
    const { begin } = this.items;
    /** @type {(a: number, b: number) => boolean} */
    const precedes = (a, b) => (begin[a] - begin[b] || a - b) * direction < 0;
    let [next, first, passed] = [-1, this.matches[0], 0];
    for (const match of this.matches) {
      if (precedes(match, first)) first = match;
      if ((begin[match] - time || match - item) * direction <= 0) passed++;
      else if (next < 0 || precedes(match, next)) next = match;
    }
    if (next < 0) [next, passed] = [first, 0];
    return { item: next, place: direction > 0 ? passed + 1 : this.matches.length - passed };
  }
}

/**
 * A field for one line drops line breaks.
 * @param {string} text
 */
const asTyped = (text) => text.replace(/[\r\n]/g, "");

/** @param {string} query */
export function searchFor(query) {
  inputById("search").value = query;
  byId("search").dispatchEvent(new Event("input"));
}

/** @param {Timeline} timeline */
export function connectSearch(timeline) {
  const [field, result] = [inputById("search"), byId("matches")];
  const { trace, view } = timeline;
  const caveat = trace.items.size < trace.outline.allItems ? " (a summary is one, and has only its main names)" : "";

  /** @param {number} direction */
  function step(direction) {
    const { highlight, selection } = timeline;
    if (highlight.matches.length === 0) return;
    const time = selection ? trace.items.begin[selection.item] : direction > 0 ? view.begin : view.end;
    const { item, place } = highlight.neighbourOf(time, selection?.item ?? -direction * Infinity, direction);
    const line = trace.lines[firstWhere(0, trace.lines.length, (index) => trace.lines[index].end > item)];
    timeline.reveal({ line, item });
    result.textContent = `${exactNumber(place)} of ${exactNumber(highlight.matches.length)}${caveat}`;
  }

  field.addEventListener("input", () => {
    timeline.search(field.value);
    const { length } = timeline.highlight.matches;
    const found = length === 0 ? "No match" : `${exactNumber(length)} ${length === 1 ? "match" : "matches"}`;
    result.textContent = field.value ? found + caveat : "";
  });
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") byId("plot").focus();
  });
  byId("next").addEventListener("click", () => step(1));
  byId("previous").addEventListener("click", () => step(-1));
}
