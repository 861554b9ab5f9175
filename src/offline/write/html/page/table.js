// One of the report's tables, in units for people, to be sorted and filtered.
import { element } from "./dom.js";
import { capitalised, exactNumber, roundBytes, roundNumber, roundTime } from "./format.js";

const FIRST_ROWS = 200;
const DEEPEST_INDENT = 24;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * @param {Cell} cell
 * @param {string} unit
 */
function cellText(cell, unit) {
  if (cell === null || unit === "text" || unit === "identifier") return String(cell ?? "");
  // An integer beyond 2^53 comes as text.
  const value = Number(cell);
  if (Number.isNaN(value)) return String(cell);
  if (unit === "ns") return roundTime(value);
  if (unit === "bytes") return roundBytes(value);
  return unit === "%" ? `${value.toFixed(1)}%` : roundNumber(value);
}

/**
 * Empty cells are last either way.
 * @param {Cell} a
 * @param {Cell} b
 * @param {string} unit
 * @param {number} direction
 */
function compareCells(a, b, unit, direction) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  const difference = unit === "text" ? NaN : Number(a) - Number(b);
  return direction * (difference || collator.compare(String(a), String(b)));
}

/**
 * In a tree, each row stays under its parent.
 * @param {Table} table
 * @param {(a: Cell[], b: Cell[]) => number} compare
 */
function sortedRows({ rows, depthColumn }, compare) {
  /** @typedef {{ cells: Cell[], children: Branch[] }} Branch */
  /** @type {Branch[][]} */
  const path = [[]];
  for (const cells of rows) {
    /** @type {Branch[]} */
    const children = [];
    path.length = Math.min(depthColumn === undefined ? 1 : Number(cells[depthColumn]) + 1, path.length);
    path[path.length - 1].push({ cells, children });
    path.push(children);
  }
  /** @type {(branches: Branch[]) => Cell[][]} */
  const flatten = (branches) =>
    branches.sort((a, b) => compare(a.cells, b.cells)).flatMap(({ cells, children }) => [cells, ...flatten(children)]);
  return flatten(path[0]);
}

/**
 * Without those that are empty throughout.
 * @param {Table} table
 */
function shownColumns({ columns, rows, depthColumn }) {
  return [...columns.keys()].filter((column) => column !== depthColumn && rows.some((cells) => cells[column] !== null));
}

/**
 * @param {Table} table
 * @param {Cell[]} cells
 * @param {number} column
 */
function tableCell({ columns, depthColumn }, cells, column) {
  const [cell, { unit, isWhole }] = [cells[column], columns[column]];
  const data = element("td", unit === "text" ? "text" : "", cellText(cell, unit));
  if (isWhole) data.classList.add("whole");
  if (cell !== null) data.title = unit === "ns" || unit === "bytes" ? `${cell} ${unit}` : String(cell);
  if (column === 0 && depthColumn !== undefined) {
    data.style.textIndent = `${Math.min(Number(cells[depthColumn]), DEEPEST_INDENT)}em`;
  }
  return data;
}

/**
 * A slow call's name leads to its place on the timeline.
 * @param {Table} table
 * @param {Cell[]} cells
 * @param {HTMLElement} name
 */
function linkToCall({ columns }, cells, name) {
  const valueOf = (/** @type {string} */ wanted) => cells[columns.findIndex(({ heading }) => heading === wanted)];
  const [start, length] = [Number(valueOf("start")), Number(valueOf("duration") ?? valueOf("open"))];
  const link = element("button", "link", ...name.childNodes);
  link.addEventListener("click", () => dispatchEvent(new CustomEvent("showcall", { detail: { start, length } })));
  name.append(link);
}

/** @param {Table} table */
function sortableTable(table) {
  const columns = shownColumns(table);
  const body = element("tbody");
  const filter = Object.assign(element("input"), { type: "search", placeholder: "Filter", ariaLabel: "Filter rows" });
  const more = element("button", "more");
  let [sortedBy, direction, limit] = [0, 0, FIRST_ROWS];

  function fill() {
    const piece = filter.value.toLowerCase();
    const { unit } = table.columns[sortedBy];
    const all = direction
      ? sortedRows(table, (a, b) => compareCells(a[sortedBy], b[sortedBy], unit, direction))
      : table.rows;
    const rows = all.filter((cells) => cells.join("\n").toLowerCase().includes(piece));
    /** @param {Cell[]} cells */
    function cellsOf(cells) {
      const made = columns.map((column) => tableCell(table, cells, column));
      if (table.name === "slowest") linkToCall(table, cells, made[0]);
      return made;
    }
    body.replaceChildren(...rows.slice(0, limit).map((cells) => element("tr", "", ...cellsOf(cells))));
    more.hidden = rows.length <= limit;
    more.textContent = `Show all ${exactNumber(rows.length)} rows`;
  }

  const headings = columns.map((column) => {
    const { heading: words, unit } = table.columns[column];
    const button = element("button", "", capitalised(words));
    const heading = element("th", unit === "text" ? "text" : "", button);
    const first = unit === "text" || unit === "identifier" ? 1 : -1;
    // A third click brings back the report's order, which may be that of a path.
    button.addEventListener("click", () => {
      direction = sortedBy !== column || direction === 0 ? first : direction === first ? -first : 0;
      sortedBy = column;
      for (const other of headings) other.removeAttribute("aria-sort");
      if (direction) heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      fill();
    });
    return heading;
  });
  filter.hidden = table.rows.length <= 15;
  filter.addEventListener("input", fill);
  more.addEventListener("click", () => {
    limit = Infinity;
    fill();
  });
  fill();
  return [filter, element("table", "sortable", element("thead", "", element("tr", "", ...headings)), body), more];
}

/** @param {Table} table It has one row. */
function figuresOf(table) {
  const figures = shownColumns(table).map((column) => {
    const { heading, unit } = table.columns[column];
    return element(
      "div",
      "",
      element("dt", "", capitalised(heading)),
      element("dd", "", cellText(table.rows[0][column], unit)),
    );
  });
  return [element("dl", "figures", ...figures)];
}

/**
 * @param {Table} table
 * @returns {HTMLElement[]}
 */
export function tableSheet(table) {
  const notes = [...table.notes];
  if (table.rows.length < table.allRows) {
    const counts = `${exactNumber(table.rows.length)} of ${exactNumber(table.allRows)}`;
    notes.push(`This page has the main ${counts} rows. For all: extrae report --table ${table.name} --format csv`);
  }
  return [
    element("h2", "", table.title),
    ...notes.map((note) => element("p", "muted", note)),
    ...(table.name === "summary" ? figuresOf(table) : sortableTable(table)),
    ...table.parts.flatMap(tableSheet),
  ];
}
