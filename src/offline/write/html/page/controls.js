// The timeline's keys and buttons, and the range of time in the page's address.
import { byId, inputById, makeToggle } from "./dom.js";
import { pickNeighbour } from "./picking.js";
import { searchFor } from "./search.js";

/** @param {Timeline} timeline */
function connectKeys(timeline) {
  const { view, plot } = timeline;
  /** @type {(along: number, down: number) => void} */
  const moveSelection = (along, down) => {
    const picked = pickNeighbour(timeline, along, down);
    if (picked) timeline.reveal(picked);
  };
  /** @type {[string[], () => unknown][]} */
  const bindings = [
    [["+", "=", "w"], () => view.zoom(1.5)],
    [["-", "s"], () => view.zoom(1 / 1.5)],
    [["0"], () => view.showAll()],
    [["f"], () => timeline.selection && timeline.zoomTo(timeline.selection)],
    [["ArrowLeft", "a"], () => view.pan(-view.width / 8)],
    [["ArrowRight", "d"], () => view.pan(view.width / 8)],
    [["ArrowUp"], () => (timeline.top -= 60)],
    [["ArrowDown"], () => (timeline.top += 60)],
    [["PageUp"], () => (timeline.top -= plot.clientHeight - 30)],
    [["PageDown"], () => (timeline.top += plot.clientHeight - 30)],
    [["Home"], () => (timeline.top = 0)],
    [["End"], () => (timeline.top = timeline.layout.height)],
    [["Shift+ArrowLeft"], () => moveSelection(-1, 0)],
    [["Shift+ArrowRight"], () => moveSelection(1, 0)],
    [["Shift+ArrowUp"], () => moveSelection(0, -1)],
    [["Shift+ArrowDown"], () => moveSelection(0, 1)],
    [["/"], () => inputById("search").select()],
    [["n"], () => byId("next").click()],
    [["N"], () => byId("previous").click()],
    [["Escape"], () => searchFor("")],
  ];
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("[type=search], select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || byId("timeline").hidden) return;
    const key = event.shiftKey && event.key.startsWith("Arrow") ? `Shift+${event.key}` : event.key;
    const action = bindings.find(([keys]) => keys.includes(key))?.[1];
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/**
 * As in run.html#1000-2500, in nanoseconds, so that a view can be sent to someone.
 * @param {Timeline} timeline
 */
function connectAddress({ view, plot }) {
  /** @param {string} address */
  function follow(address) {
    const range = /#(\d{1,20})-(\d{1,20})$/.exec(address);
    if (range) view.show(Number(range[1]), Number(range[2]) - Number(range[1]));
  }
  function update() {
    const hash = view.span < view.duration ? `#${Math.round(view.begin)}-${Math.round(view.end)}` : "";
    // A page in a frame may have no address to change.
    if (hash !== location.hash && self === top) history.replaceState(null, "", location.href.split("#")[0] + hash);
  }
  let timer = 0;
  plot.addEventListener("drawn", () => {
    clearTimeout(timer);
    timer = setTimeout(update, 300);
  });
  addEventListener("hashchange", (event) => follow(event.newURL));
  follow(location.href);
}

/** @param {Timeline} timeline */
function connectDensity(timeline) {
  const { layout, trace, plot } = timeline;
  const [choice, filter] = [inputById("density"), inputById("filter")];
  // It opens with the most detail that leaves a fair part of the rows in view.
  layout.density = trace.threads.length > 300 ? "thin" : "full";
  timeline.rearrange();
  if (layout.density === "full" && trace.threads.length > 8 && layout.height > 1.5 * plot.clientHeight) {
    layout.density = "line";
    timeline.rearrange();
  }
  choice.value = layout.density;
  choice.addEventListener("change", () => {
    const share = timeline.top / (layout.height || 1);
    layout.density = choice.value;
    timeline.rearrange();
    timeline.top = share * layout.height;
  });
  filter.addEventListener("input", () => {
    layout.filter = filter.value;
    timeline.rearrange();
  });
}

/** @param {Timeline} timeline */
export function connectControls(timeline) {
  const { view } = timeline;
  byId("zoom-in").addEventListener("click", () => view.zoom(2));
  byId("zoom-out").addEventListener("click", () => view.zoom(1 / 2));
  byId("zoom-all").addEventListener("click", () => view.showAll());
  byId("show-arrows").hidden = timeline.trace.arrows.count === 0;
  makeToggle(byId("show-arrows"), true, (isOn) => {
    timeline.showsArrows = isOn;
    timeline.redraw();
  });
  makeToggle(byId("show-side"), innerWidth > 800, (isOn) => (byId("side").hidden = !isOn));
  connectDensity(timeline);
  connectKeys(timeline);
  connectAddress(timeline);
}
