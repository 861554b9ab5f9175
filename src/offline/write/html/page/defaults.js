// Which tracks a page opens with. Another tool's trace may have dozens on every thread.

/** @import { Colouring } from "./colours.js" */
/** @import { Trace } from "./trace.js" */

const MOST_KINDS = 6;
const MOST_COUNTER_LANES = 12;
const QUIET_STATES = ["Running", "Others"];

/**
 * States say nothing if the threads only ever run.
 * @param {Kind} kind
 * @param {Colouring} colouring
 */
function doStatesTell(kind, colouring) {
  let [all, telling] = [0, 0];
  for (const entry of colouring.entries.get(kind) ?? []) {
    all += entry.weight;
    if (!QUIET_STATES.includes(entry.label)) telling += entry.weight;
  }
  return telling > all / 1000;
}

/**
 * @param {Trace} trace
 * @param {Colouring} colouring
 */
export function chooseShownKinds(trace, colouring) {
  let [others, counters, counterLanes] = [0, 0, 0];
  for (const kind of trace.kinds) {
    if (kind.type.isMinor) {
      kind.isShown = false;
    } else if (kind.type.shape === "states") {
      kind.isShown = others === 0 || doStatesTell(kind, colouring);
    } else if (kind.type.shape === "counter") {
      counterLanes += kind.lanes.length;
      // Hardware counters come by the dozen, and would crowd out the calls that they belong to.
      const hasRoom = counterLanes <= MOST_COUNTER_LANES && !(kind.type.isSinceLast && others > 0);
      kind.isShown = hasRoom || others + counters === 0;
      counters++;
    } else {
      kind.isShown = others++ < MOST_KINDS;
    }
  }
  if (!trace.kinds.some((kind) => kind.isShown)) {
    for (const kind of trace.kinds.slice(0, MOST_KINDS)) kind.isShown = true;
  }
}
