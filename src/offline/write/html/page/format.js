// Numbers and labels for people.

/** @type {[number, string][]} */
const TIME_UNITS = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
  [1, "ns"],
];
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
export const SECOND = 1e9;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;

const groupedDigits = new Intl.NumberFormat("en-US", { maximumFractionDigits: 20 });
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const sixDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 6 });

/**
 * With all its digits, as far as a double has them.
 * @param {number} value
 */
export function exactNumber(value) {
  const size = Math.abs(value);
  if (size >= 1e21 || (size > 0 && size < 1e-4)) return value.toExponential();
  return (size > Number.MAX_SAFE_INTEGER ? "≈ " : "") + groupedDigits.format(value);
}

/** @param {number} value */
export function roundNumber(value) {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return Number(value.toPrecision(6)).toExponential();
  return size >= 1e5 ? groupedDigits.format(Math.round(value)) : sixDigits.format(value);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${exactNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * To the nanosecond, as in "1.234567 ms" or "2 h 5 min 0.25 s".
 * @param {number} ns
 * @returns {string}
 */
export function exactTime(ns) {
  ns = Math.round(ns);
  if (ns < 0) return `-${exactTime(-ns)}`;
  if (ns === 0) return "0";
  if (ns >= MINUTE) {
    const unit = ns >= HOUR ? HOUR : MINUTE;
    const rest = ns % unit;
    return `${Math.round((ns - rest) / unit)} ${unit === HOUR ? "h" : "min"}${rest ? ` ${exactTime(rest)}` : ""}`;
  }
  const [size, unit] = TIME_UNITS.find(([size]) => ns >= size) ?? TIME_UNITS[3];
  return `${ns / size} ${unit}`;
}

/**
 * To about three digits.
 * @param {number} ns
 */
export function roundTime(ns) {
  const size = Math.abs(ns);
  if (size >= MINUTE) {
    const step = size >= HOUR ? MINUTE : SECOND;
    return exactTime(Math.round(ns / step) * step);
  }
  const [scale, unit] = TIME_UNITS.find(([scale]) => size >= scale * 0.9995) ?? TIME_UNITS[3];
  return ns === 0 ? "0" : `${threeDigits.format(ns / scale)} ${unit}`;
}

/** @param {number} bytes */
export function roundBytes(bytes) {
  let power = 0;
  while (Math.abs(bytes) >= 1024 ** (power + 1) && power < BYTE_UNITS.length - 1) power++;
  const scaled = bytes / 1024 ** power;
  return `${Math.abs(scaled) >= 100 ? Math.round(scaled) : threeDigits.format(scaled)} ${BYTE_UNITS[power]}`;
}

/**
 * @param {number} value
 * @param {string} unit As the trace gives it.
 */
export function roundQuantity(value, unit) {
  if (unit === "bytes") return roundBytes(value);
  const time = TIME_UNITS.find(([, name]) => name === unit);
  return time ? roundTime(value * time[0]) : `${roundNumber(value)} ${unit}`.trim();
}

/**
 * @param {number} value
 * @param {string} unit
 */
export function exactQuantity(value, unit) {
  const exact = `${exactNumber(value)} ${unit}`.trim();
  const isScaled = Math.abs(value) >= 1024 && ["bytes", "ms", "ns"].includes(unit);
  return isScaled ? `${roundQuantity(value, unit)} (${exact})` : exact;
}

/**
 * Without the folders, namespaces, packages or workflows in front, which are what long names have in common.
 * @param {string} label
 * @param {string} mark Takes their place.
 */
export const unqualified = (label, mark) =>
  label.replace(/^((?:\[[^\]]*\] )*)(?:MPI_|shmem_|[\w.+:/-]+[:/](?=\w)|[a-z][a-z\d_.]*\.(?=[A-Z]))/, `$1${mark}`);

/** @param {string} words */
export const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);
