// Which tracks a page opens with. Another tool's trace may have dozens on every thread.

const MOST_TYPES = 6;
const MOST_COUNTER_LINES = 12;
const ORDINARY_STATES = ["Running", "Others"];

/**
 * States say nothing if the threads only ever run.
 * @param {Type} type
 * @param {Colouring} colouring
 */
function hasInformativeStates(type, colouring) {
  let [all, informative] = [0, 0];
  for (const entry of colouring.entries.get(type) ?? []) {
    all += entry.weight;
    if (!ORDINARY_STATES.includes(entry.label)) informative += entry.weight;
  }
  return informative > all / 1000;
}

/**
 * @param {Trace} trace
 * @param {Colouring} colouring
 */
export function chooseShownTypes(trace, colouring) {
  let [others, counters, counterLines] = [0, 0, 0];
  for (const type of trace.types) {
    if (type.isMinor) {
      type.isShown = false;
    } else if (type.shape === "states") {
      type.isShown = others === 0 || hasInformativeStates(type, colouring);
    } else if (type.shape === "counter") {
      counterLines += type.lines.length;
      // Hardware counters come by the dozen, and would crowd out the calls that they belong to.
      const hasRoom = counterLines <= MOST_COUNTER_LINES && !(type.isSinceLast && others > 0);
      type.isShown = hasRoom || others + counters === 0;
      counters++;
    } else {
      type.isShown = others++ < MOST_TYPES;
    }
  }
  if (!trace.types.some((type) => type.isShown)) {
    for (const type of trace.types.slice(0, MOST_TYPES)) type.isShown = true;
  }
}
