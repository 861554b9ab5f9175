// What a tooltip, or the panel of the selection, says.
import { swatch } from "./colours.js";
import { byId, element } from "./dom.js";
import { exactNumber, exactQuantity, exactTime } from "./format.js";

/**
 * @param {(Node | string)[]} title
 * @param {(Node | string)[][]} facts Pairs. One with an empty value is left out.
 */
export function card(title, facts) {
  const known = facts.filter(([, value]) => value !== "");
  const list = known.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]);
  return element("div", "card", element("strong", "", ...title), element("dl", "", ...list));
}

/**
 * @param {Timeline} timeline
 * @param {Thread} thread
 */
function rowOf({ trace, layout }, thread) {
  const label = layout.labelOf(thread);
  return layout.hasHeadings && trace.tasks.length > 1 ? `${thread.task.label} › ${label}` : label;
}

/**
 * @param {Timeline} timeline
 * @param {Picked} picked
 */
function counterCard(timeline, { line, item }) {
  const { begin, end, count, low, high, last } = timeline.trace.items;
  const { name, unit, isSinceLast } = line.type;
  const single = [
    ["Value", exactQuantity(last[item], unit)],
    ["Since", exactTime(begin[item])],
    ["Until", isSinceLast ? exactTime(end[item]) : ""],
  ];
  const several = [
    ["Summary of", `${exactNumber(count[item])} values`],
    ["Lowest", exactQuantity(low[item], unit)],
    ["Highest", exactQuantity(high[item], unit)],
    ["Last", exactQuantity(last[item], unit)],
    ["From", exactTime(begin[item])],
    ["To", exactTime(end[item])],
  ];
  return card([name], [...(count[item] === 1 ? single : several), ["Row", rowOf(timeline, line.thread)]]);
}

/**
 * @param {Timeline} timeline
 * @param {Picked} picked
 */
function summaryCard(timeline, { line, item }) {
  const { items, names } = timeline.trace;
  const parts = [];
  for (let part = items.firstPart[item]; part < items.firstPart[item + 1]; part++) {
    const name = items.partName[part];
    const label = element("span", "", swatch(timeline.colouring.ofName[name]), names[name].label);
    parts.push([`${Number((100 * items.partShare[part]).toPrecision(3))}%`, label]);
  }
  return card(
    [`Summary of ${exactNumber(items.count[item])} ${line.type.shape}`],
    [
      ...parts,
      ["From", exactTime(items.begin[item])],
      ["To", exactTime(items.end[item])],
      ["Type", line.type.name],
      ["Row", rowOf(timeline, line.thread)],
    ],
  );
}

/**
 * The program's numbers may be ids, so their digits are not grouped.
 * @param {Trace} trace
 * @param {Attribute} attribute
 */
function attributeText({ names }, { type, value }) {
  if (type.shape !== "counter") return names[Number(value)].label || (type.role ? '""' : "");
  const isPlain = typeof value === "string" || (type.role !== "" && type.unit === "");
  return isPlain ? `${value} ${type.unit}`.trim() : exactQuantity(value, type.unit);
}

/**
 * Its own, and then those of the spans that it belongs to.
 * @param {Trace} trace
 * @param {number} item
 */
function attributeFacts(trace, item) {
  const { items, names, spans } = trace;
  const facts = items.attributesOf(item).map((each) => [each.type.name, attributeText(trace, each)]);
  for (const span of spans.around(item)) {
    for (const each of items.attributesOf(span).filter(({ type }) => type.role === "program")) {
      facts.push([`${names[items.nameOf(span)].label}.${each.type.name}`, attributeText(trace, each)]);
    }
  }
  return facts;
}

/**
 * @param {Timeline} timeline
 * @param {Picked} picked
 */
export function itemCard(timeline, picked) {
  const { items, names } = timeline.trace;
  const { line, item } = picked;
  if (line.type.shape === "counter") return counterCard(timeline, picked);
  if (items.count[item] > 1) return summaryCard(timeline, picked);
  const { label, source, type } = names[items.nameOf(item)];
  const [begin, end] = [items.begin[item], items.end[item]];
  const span = [
    ["Duration", exactTime(end - begin)],
    ["From", exactTime(begin)],
    ["To", exactTime(end)],
  ];
  return card(
    [swatch(timeline.colouring.ofName[items.nameOf(item)]), label],
    [
      ...(type.shape === "instants" ? [["At", exactTime(begin)]] : span),
      ["Source", source],
      ...attributeFacts(timeline.trace, item),
      ["Type", type.name],
      ["Row", rowOf(timeline, line.thread)],
    ],
  );
}

/**
 * @param {Timeline} timeline
 * @param {number} arrow
 */
export function arrowCard(timeline, arrow) {
  const { arrows, threads } = timeline.trace;
  const isFlow = Number.isNaN(arrows.size[arrow]);
  return card(
    [isFlow ? "Flow" : "Message"],
    [
      ["Sender", rowOf(timeline, threads[arrows.sender[arrow]])],
      ["Receiver", rowOf(timeline, threads[arrows.receiver[arrow]])],
      ["Sent", exactTime(arrows.sent[arrow])],
      ["Received", exactTime(arrows.received[arrow])],
      ["Took", exactTime(arrows.received[arrow] - arrows.sent[arrow])],
      ["Size", isFlow ? "" : exactQuantity(arrows.size[arrow], "bytes")],
      ["Tag", isFlow ? "" : String(arrows.tag[arrow])],
    ],
  );
}

/**
 * @param {HTMLElement[]} cards With none, it is hidden.
 * @param {{ clientX: number, clientY: number }} pointer
 */
export function showTooltip(cards, { clientX, clientY } = { clientX: 0, clientY: 0 }) {
  const GAP = 14;
  const tooltip = byId("tooltip");
  tooltip.replaceChildren(...cards);
  tooltip.hidden = cards.length === 0;
  if (tooltip.hidden) return;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = clientX + GAP + width < innerWidth ? clientX + GAP : clientX - GAP - width;
  tooltip.style.left = `${Math.max(left, 8)}px`;
  tooltip.style.top = `${Math.max(Math.min(clientY + GAP, innerHeight - height - 8), 8)}px`;
}
