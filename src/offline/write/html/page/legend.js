// Lists the kinds of tracks, each with a switch and its heaviest names. A click on a name searches for it.
import { swatch } from "./colours.js";
import { byId, element, inputById } from "./dom.js";
import { counted, exactNumber, roundTime, unqualified } from "./format.js";
import { searchFor } from "./search.js";

/** @import { LegendEntry } from "./colours.js" */
/** @import { Timeline } from "./timeline.js" */

const FIRST_ENTRIES = 8;
const MORE_ENTRIES = 100;
const LONG_LABEL = 22;

/**
 * @param {Timeline} timeline
 * @param {Kind} kind
 * @param {LegendEntry} entry
 */
function entryButton({ trace, colouring }, kind, { label, weight, names }) {
  const rough = trace.items.size < trace.outline.allItems ? "≈ " : "";
  const amount = kind.type.shape === "instants" ? exactNumber(Math.round(weight)) : roundTime(weight);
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
 * @param {Kind} kind
 */
function kindSection(timeline, kind) {
  const entries = timeline.colouring.entries.get(kind) ?? [];
  const list = element("div");
  /** @param {number} count */
  function listEntries(count) {
    list.replaceChildren(...entries.slice(0, count).map((entry) => entryButton(timeline, kind, entry)));
    if (entries.length <= count) return;
    const text = `${exactNumber(entries.length - count)} ${count === 0 ? "names" : "more"}…`;
    const more = element("button", "", element("span", "muted", text));
    more.addEventListener("click", () => {
      listEntries(count + MORE_ENTRIES);
      list.querySelectorAll("button")[count].focus();
    });
    list.append(more);
  }
  listEntries(timeline.colouring.plainKinds.has(kind) ? 0 : FIRST_ENTRIES);

  const box = Object.assign(element("input"), { type: "checkbox", checked: kind.isShown, id: `kind-${kind.order}` });
  list.hidden = !kind.isShown;
  box.addEventListener("change", () => {
    kind.isShown = box.checked;
    list.hidden = !box.checked;
    timeline.rearrange();
  });
  const label = element("label", "", box, element("span", "name", kind.type.name));
  label.title = kind.type.number ? `${kind.type.name}\nEvent type ${kind.type.number}` : kind.type.name;
  return element("div", "", label, list);
}

/** @param {Timeline} timeline */
export function showLegend(timeline) {
  const legend = byId("legend");
  const hidden = timeline.trace.kinds.filter((kind) => !kind.isShown);
  const rest = element("details", "", element("summary", "", counted(hidden.length, "more track")));
  for (const kind of timeline.trace.kinds) (kind.isShown ? legend : rest).append(kindSection(timeline, kind));
  if (hidden.length > 0) legend.append(rest);
}
