// Finds items by their label, source line or attributes, and dims the others.
import { DIMMED } from "./colours.js";
import { byId, inputById } from "./dom.js";
import { exactNumber } from "./format.js";
import { firstWhere } from "./items.js";
import { OTHER_NAMES } from "./trace.js";

/**
 * Whether a text has the query in it, in any case, or is all of one in quotes.
 * @param {string} query
 * @returns {(name: Name) => boolean}
 */
function textTest(query) {
  const whole = /^"(.*)"$/s.exec(query)?.[1];
  if (whole === undefined) {
    const piece = query.toLowerCase();
    return ({ label, source }) => `${label}\n${source}`.toLowerCase().includes(piece);
  }
  // The tables write quotes and line breaks with a backslash.
  const unescaped = whole.replace(/\\(["\\nrt])/g, (_, letter) => '"\\\n\r\t'['"\\nrt'.indexOf(letter)]);
  return ({ label }) => asTyped(label) === whole || label === unescaped;
}

/**
 * A number must be equal, since a part of one means nothing.
 * @param {string} query
 * @param {number | string} value
 */
function isNumber(query, value) {
  return typeof value === "string" ? value === query : value === Number(query) && query.trim() !== "";
}

/**
 * @param {Trace} trace
 * @param {string} query
 * @param {Uint8Array} isFitting By name.
 * @returns {(attribute: Attribute, item: number) => boolean}
 */
function attributeTest({ items, names }, query, isFitting) {
  const [, key, wanted] = /^([^=]+?) *= *(.*)$/s.exec(query) ?? [];
  const lowerKey = key?.toLowerCase();
  const fits = textTest(wanted ?? "");
  /** @type {(type: Type, item: number) => boolean} */
  const hasKey = ({ name }, item) =>
    lowerKey === name.toLowerCase() || (key.endsWith(name) && key === `${names[items.nameOf(item)].label}.${name}`);
  return ({ type, value }, item) => {
    const isText = type.shape !== "counter";
    const isOfSpan = type.role === "span" || type.role === "forSpan";
    if (isText ? isFitting[Number(value)] : !isOfSpan && isNumber(query, value)) return true;
    if (key === undefined || !hasKey(type, item)) return false;
    return isText ? fits(names[Number(value)]) : wanted === "" || isNumber(wanted, value);
  };
}

export class Highlighting {
  /**
   * @param {Trace} trace
   * @param {Uint8Array} colours By name.
   * @param {string} query Part of a text, a whole one in quotes, a number, or any of these after "key=".
   */
  constructor(trace, colours, query) {
    const { items, names, spans } = trace;
    this.items = items;
    this.colours = colours;
    this.isSearching = query !== "";
    /** By part. */
    this.isMatch = new Uint8Array(this.isSearching ? items.partName.length : 0);
    /** @type {number[]} */
    this.matches = [];
    if (!this.isSearching) return;

    const fits = textTest(query);
    const isFitting = Uint8Array.from(names, (name, number) => Number(number !== OTHER_NAMES && fits(name)));
    const isWanted = attributeTest(trace, query, isFitting);
    /** @type {Set<number>} */
    const found = new Set();
    for (let item = 0; item < items.size; item++) {
      const isFound = items.attributesAt[item] !== 0 && items.attributesOf(item).some((each) => isWanted(each, item));
      if (isFound) found.add(item);
      let hasMatch = false;
      for (let part = items.firstPart[item]; part < items.firstPart[item + 1]; part++) {
        if (!isFound && !isFitting[items.partName[part]]) continue;
        this.isMatch[part] = 1;
        hasMatch = true;
      }
      if (hasMatch) this.matches.push(item);
    }
    // What belongs to a span that was found stays bright, and is not counted.
    for (const item of found.size > 0 ? spans.members() : []) {
      if (spans.around(item).some((span) => found.has(span))) this.isMatch[items.firstPart[item]] = 1;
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
