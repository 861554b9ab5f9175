// Lists the types that have tracks, each with a switch and its heaviest names. A click on a name searches for it.
import { swatch } from "./colours.js";
import { byId, element, inputById } from "./dom.js";
import { counted, exactNumber, roundTime, unqualified } from "./format.js";
import { searchFor } from "./search.js";

/** @import { LegendEntry } from "./colours.js" */

const FIRST_ENTRIES = 8;
const MORE_ENTRIES = 100;
const LONG_LABEL = 22;

/**
 * @param {Timeline} timeline
 * @param {Type} type
 * @param {LegendEntry} entry
 */
function entryButton({ trace, colouring }, type, { label, weight, names }) {
  const rough = trace.items.size < trace.outline.allItems ? "≈ " : "";
  const amount = type.shape === "instants" ? exactNumber(Math.round(weight)) : roundTime(weight);
  const parts = [
    element("span", "name", label.length > LONG_LABEL ? unqualified(label, "…") : label),
    element("span", "muted", rough + amount),
  ];
  const button = element("button", "", swatch(colouring.ofName[names[0]]), ...parts);
  button.title = label;
  button.addEventListener("click", () => searchFor(inputById("search").value === `"${label}"` ? "" : `"${label}"`));
  return button;
}

/**
 * @param {Timeline} timeline
 * @param {Type} type
 */
function typeSection(timeline, type) {
  const entries = timeline.colouring.entries.get(type) ?? [];
  const list = element("div");
  /** @param {number} count */
  function listEntries(count) {
    list.replaceChildren(...entries.slice(0, count).map((entry) => entryButton(timeline, type, entry)));
    if (entries.length <= count) return;
    const text = `${exactNumber(entries.length - count)} ${count === 0 ? "names" : "more"}…`;
    const more = element("button", "", element("span", "muted", text));
    more.addEventListener("click", () => {
      listEntries(count + MORE_ENTRIES);
      list.querySelectorAll("button")[count].focus();
    });
    list.append(more);
  }
  listEntries(timeline.colouring.plainTypes.has(type) ? 0 : FIRST_ENTRIES);

  const box = Object.assign(element("input"), { type: "checkbox", checked: type.isShown, id: `type-${type.order}` });
  list.hidden = !type.isShown;
  box.addEventListener("change", () => {
    type.isShown = box.checked;
    list.hidden = !box.checked;
    timeline.rearrange();
  });
  const label = element("label", "", box, element("span", "name", type.name));
  label.title = type.number ? `${type.name}\nEvent type ${type.number}` : type.name;
  return element("div", "", label, list);
}

/** @param {Timeline} timeline */
export function showLegend(timeline) {
  const legend = byId("legend");
  const hidden = timeline.trace.types.filter((type) => !type.isShown);
  const rest = element("details", "", element("summary", "", counted(hidden.length, "more track")));
  for (const type of timeline.trace.types) (type.isShown ? legend : rest).append(typeSection(timeline, type));
  if (hidden.length > 0) legend.append(rest);
}
