// Who sent how much to whom. One hue goes from faint to strong, so it reads without colour vision too.
import { card, showTooltip } from "./cards.js";
import { element } from "./dom.js";
import { exactNumber, exactQuantity, roundBytes } from "./format.js";

const MOST_WITH_FIGURES = 16;

/** @param {[Cell, Cell]} group */
const groupLabel = ([first, last]) => (first === last ? `${first}` : `${first}–${last}`);

/**
 * @param {Traffic} traffic
 * @param {number[]} amounts
 * @param {(amount: number) => string} textOf
 */
function heatGrid({ groups, counts, bytes }, amounts, textOf) {
  const side = groups.length;
  const most = Math.max(...amounts);
  const least = Math.min(...amounts.filter((amount) => amount > 0), most);
  const isLogarithmic = most > 1000 * least;
  /** @param {number} amount */
  const heatOf = (amount) =>
    amount === 0 ? 0 : isLogarithmic ? Math.log((2 * amount) / least) / Math.log((2 * most) / least) : amount / most;
  const hasFigures = side <= MOST_WITH_FIGURES;
  const every = hasFigures ? 1 : Math.ceil(side / 8);

  /** @type {(sender: number, receiver: number) => HTMLElement} */
  const cellOf = (sender, receiver) => {
    const index = sender * side + receiver;
    if (counts[index] === 0) return element("td");
    const heat = heatOf(amounts[index]);
    const cell = element("td", heat > 0.55 ? "hot" : "", hasFigures ? textOf(amounts[index]) : "");
    cell.style.background = `color-mix(in oklab, var(--heat-high) ${8 + 92 * heat}%, var(--heat-low))`;
    const facts = [
      ["Messages", exactNumber(counts[index])],
      ["Size", exactQuantity(bytes[index], "bytes")],
    ];
    const title = `From ${groupLabel(groups[sender])} to ${groupLabel(groups[receiver])}`;
    cell.addEventListener("pointermove", (event) => showTooltip([card([title], facts)], event));
    cell.addEventListener("pointerleave", () => showTooltip([]));
    return cell;
  };
  const headings = groups.flatMap((group, index) => {
    if (index % every !== 0) return [];
    const heading = element("th", "", hasFigures ? groupLabel(group) : `${group[0]}`);
    if (!hasFigures) heading.colSpan = Math.min(every, side - index);
    return [heading];
  });
  const rows = groups.map((group, sender) => {
    const heading = element("th", "", hasFigures ? groupLabel(group) : sender % every === 0 ? `${group[0]}` : "");
    return element("tr", "", heading, ...groups.map((_, receiver) => cellOf(sender, receiver)));
  });
  const head = element("thead", "", element("tr", "", element("th", "", "From ↓  To →"), ...headings));
  const grid = element("table", "heat", head, element("tbody", "", ...rows));
  const size = Math.min(Math.floor(600 / side), 64);
  grid.style.setProperty("--cell-width", `${hasFigures ? 64 : size}px`);
  grid.style.setProperty("--cell-height", `${size}px`);
  const scale = [textOf(isLogarithmic ? least : 0), element("span", "ramp"), textOf(most)];
  return [grid, element("p", "muted", ...scale, isLogarithmic ? ", on a logarithmic scale" : "")];
}

/** @param {Traffic} traffic */
export function heatMap(traffic) {
  const choice = element("select", "", element("option", "", "Bytes"), element("option", "", "Messages"));
  const holder = element("div");
  function fill() {
    const isBytes = choice.value === "Bytes";
    holder.replaceChildren(
      ...heatGrid(traffic, isBytes ? traffic.bytes : traffic.counts, isBytes ? roundBytes : exactNumber),
    );
  }
  choice.ariaLabel = "What the colours show";
  if (!traffic.bytes.some((amount) => amount > 0)) choice.value = "Messages";
  choice.addEventListener("change", fill);
  fill();
  return [element("h2", "", "Traffic matrix"), element("p", "", choice), holder];
}
