// One of the report's tables, in units for people, to be sorted and filtered.
import { element } from "./dom.js";
import { exactNumber, roundBytes, roundNumber, roundTime } from "./format.js";

const FIRST_ROWS = 200;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * "total_ns" becomes "Total", since the cells have the unit.
 * @param {string} name
 */
export function headingFor(name) {
  const words = name.replace(/_(ns|percent)$/, "").replace(/[_-]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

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
 * @param {Table} table
 * @param {Cell[]} cells
 */
function tableRow({ columns }, cells) {
  const made = cells.map((cell, column) => {
    const { unit } = columns[column];
    const data = element("td", unit === "text" ? "text" : "", cellText(cell, unit));
    data.title = cell === null ? "" : ["ns", "bytes"].includes(unit) ? `${cell} ${unit}` : String(cell);
    return data;
  });
  return element("tr", "", ...made);
}

/** @param {Table} table */
export function tableSheet(table) {
  const body = element("tbody");
  const filter = Object.assign(element("input"), { type: "search", placeholder: "Filter", ariaLabel: "Filter rows" });
  const more = element("button");
  let [sortedBy, direction, limit] = [-1, 0, FIRST_ROWS];

  function fill() {
    const piece = filter.value.toLowerCase();
    const rows = table.rows.filter((cells) => cells.join("\n").toLowerCase().includes(piece));
    if (direction) rows.sort((a, b) => compareCells(a[sortedBy], b[sortedBy], table.columns[sortedBy].unit, direction));
    body.replaceChildren(...rows.slice(0, limit).map((cells) => tableRow(table, cells)));
    more.hidden = rows.length <= limit;
    more.textContent = `Show all ${exactNumber(rows.length)} rows`;
  }

  const headings = table.columns.map(({ name, unit }, column) => {
    const button = element("button", "", headingFor(name));
    const heading = element("th", unit === "text" ? "text" : "", button);
    const first = unit === "text" || unit === "identifier" ? 1 : -1;
    // A third click brings back the report's order, which may be that of a tree or a path.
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

  const notes = [...table.notes];
  if (table.rows.length < table.allRows) {
    const counts = `${exactNumber(table.rows.length)} of ${exactNumber(table.allRows)}`;
    notes.push(`This page has the first ${counts} rows. For all: extrae report --table ${table.name} --format csv`);
  }
  return [
    element("h2", "", table.title),
    ...notes.map((note) => element("p", "muted", note)),
    filter,
    element("table", "sortable", element("thead", "", element("tr", "", ...headings)), body),
    element("p", "", more),
  ];
}
