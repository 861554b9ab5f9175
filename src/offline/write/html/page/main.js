// Unpacks the trace, and puts the page together.
import { unpack } from "./bytes.js";
import { connectControls } from "./controls.js";
import { byId, element } from "./dom.js";
import { capitalised, counted, roundTime } from "./format.js";
import { heatMap } from "./heat_map.js";
import { showLegend } from "./legend.js";
import { connectPointer } from "./pointer.js";
import { connectSearch } from "./search.js";
import { tableSheet } from "./table.js";
import { Timeline } from "./timeline.js";
import { Trace } from "./trace.js";

const TAB_LABELS = new Map([
  ["tree", "Call tree"],
  ["comm", "Traffic"],
  ["thread-comm", "Thread traffic"],
  ["ops", "Operations"],
]);

/** @param {Trace} trace */
function showFacts({ outline, tasks, threads }) {
  const facts = [
    roundTime(outline.duration),
    tasks.length > 1 && counted(tasks.length, "task"),
    counted(threads.length, "row"),
    counted(outline.events, "event"),
    outline.allArrows > 0 && counted(outline.allArrows, "message"),
    outline.startMs > 0 && `${new Date(outline.startMs).toISOString().slice(0, 16).replace("T", " ")} UTC`,
  ];
  document.title = byId("title").textContent = outline.title;
  byId("facts").textContent = facts.filter(Boolean).join(" · ");
}

/**
 * @param {string} label
 * @param {(() => HTMLElement[]) | null} makeSheet Called when it is first opened. The timeline has none.
 */
function addTab(label, makeSheet) {
  const tab = element("button", "", label);
  /** @type {HTMLElement[] | undefined} */
  let sheet;
  tab.addEventListener("click", () => {
    for (const other of byId("tabs").children) other.setAttribute("aria-current", String(other === tab));
    byId("timeline").hidden = makeSheet !== null;
    byId("sheet").hidden = makeSheet === null;
    sheet ??= makeSheet?.();
    byId("sheet").replaceChildren(...(sheet ?? []));
    byId("sheet").scrollTo(0, 0);
  });
  byId("tabs").append(tab);
  return tab;
}

/**
 * @param {string} title
 * @param {string[]} texts
 */
function textSection(title, texts) {
  return texts.length === 0 ? [] : [element("h2", "", title), ...texts.map((text) => element("p", "", text))];
}

/** @param {Outline} outline */
function addTabs({ isProfile, tables, traffic, warnings, notes }) {
  if (!isProfile) addTab("Timeline", null);
  for (const table of tables) {
    const hasMap = table.name === "comm" && traffic && traffic.groups.length > 1;
    const label = TAB_LABELS.get(table.name) ?? capitalised(table.name.replaceAll("-", " "));
    addTab(label, () => [...(hasMap ? heatMap(traffic) : []), ...tableSheet(table)]);
  }
  const makeSheet = () => [...textSection("Losses and repairs", warnings), ...textSection("Notes", notes)];
  if (warnings.length > 0) addTab(`⚠ ${counted(warnings.length, "warning")}`, makeSheet).className = "warning";
  else if (notes.length > 0) addTab(counted(notes.length, "note"), makeSheet);
  byId("tabs").querySelector("button")?.click();
}

/** @param {() => void} changed */
function connectTheme(changed) {
  const preference = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} isDark */
  function set(isDark) {
    document.documentElement.classList.toggle("dark", isDark);
    changed();
  }
  preference.addEventListener("change", () => set(preference.matches));
  byId("theme").addEventListener("click", () => set(!document.documentElement.classList.contains("dark")));
  set(preference.matches);
}

/**
 * Shows a call of a table, and selects it unless it is in a summary.
 * @param {Timeline} timeline
 * @param {{ start: number, length: number }} call
 */
function showCall(timeline, { start, length }) {
  const { items, lines } = timeline.trace;
  byId("tabs").querySelector("button")?.click();
  timeline.view.centre(start + length / 2, 1.25 * length);
  for (const line of lines.filter(({ type }) => type.shape === "slices")) {
    const item = items.begunBy(line, start);
    if (item < line.first || items.begin[item] !== start || items.end[item] !== start + length) continue;
    // The rows have their sizes only once they are in view.
    requestAnimationFrame(() => timeline.reveal({ line, item }));
    return;
  }
}

async function openTrace() {
  try {
    const data = byId("data");
    data.remove();
    return new Trace(await unpack(data.textContent ?? ""));
  } catch (error) {
    const cause = "DecompressionStream" in window ? "The file is cut short or damaged" : "This browser is too old";
    byId("loading").textContent = `${cause}, so the trace cannot be shown. (${error})`;
    return null;
  }
}

async function start() {
  /** @type {Timeline | null} */
  let timeline = null;
  connectTheme(() => timeline?.repaint());
  const trace = await openTrace();
  if (!trace) return;
  byId("loading").remove();
  byId("top").hidden = false;
  showFacts(trace);
  addTabs(trace.outline);
  if (trace.outline.isProfile) return;
  timeline = new Timeline(trace);
  showLegend(timeline);
  connectControls(timeline);
  connectPointer(timeline);
  connectSearch(timeline);
  addEventListener("showcall", (event) => timeline && showCall(timeline, /** @type {CustomEvent} */ (event).detail));
}

start();
