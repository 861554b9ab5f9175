// Holds what the timeline shows, and draws it at most once in a frame.
import { chooseArrows, drawArrows } from "./arrows.js";
import { drawAxis } from "./axis.js";
import { itemCard } from "./cards.js";
import { Colouring, readTheme } from "./colours.js";
import { chooseShownTypes } from "./defaults.js";
import { blankContext, byId, canvasById, inputById } from "./dom.js";
import { Layout } from "./layout.js";
import { drawOverview, placeWindow } from "./overview.js";
import { Raster } from "./raster.js";
import { showRowNames } from "./row_names.js";
import { RowPainter } from "./row_painter.js";
import { Highlighting } from "./search.js";
import { showStatus } from "./status.js";
import { View } from "./view.js";

/** @import { DrawnArrow } from "./arrows.js" */

// Browsers limit an element's height, so beyond this a scroll bar's pixel stands for several.
const TALLEST_SCROLL = 8e6;

export class Timeline {
  #raster = new Raster();
  #isFrameDue = false;
  #areNamesStale = true;
  #isOverviewStale = true;

  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
    this.plot = canvasById("plot");
    this.scroller = byId("scroller");
    this.theme = readTheme();
    this.colouring = new Colouring(trace);
    chooseShownTypes(trace, this.colouring);
    this.colouring.assign();
    this.highlight = new Highlighting(trace, this.colouring.ofName, "");
    this.view = new View(trace.outline.duration, () => this.redraw());
    this.view.width = this.plot.clientWidth;
    this.layout = new Layout(trace);
    this.showsArrows = true;
    /** @type {Picked | null} */
    this.selection = null;
    /** @type {VisibleRow[]} As last drawn. */
    this.rows = [];
    /** @type {DrawnArrow[]} */
    this.arrows = [];
    this.scroller.addEventListener("scroll", () => {
      this.#areNamesStale = true;
      this.redraw();
    });
    // Only a few rows depend on the size, and many take long to arrange.
    new ResizeObserver(() => (this.layout.rows.length < 100 ? this.rearrange() : this.repaint())).observe(this.plot);
  }

  /** How far the rows can move for each pixel of scrolling. */
  get #stretch() {
    return Math.max((this.layout.height - this.plot.clientHeight) / TALLEST_SCROLL, 1);
  }

  get top() {
    return Math.round(this.scroller.scrollTop * this.#stretch);
  }

  set top(top) {
    this.#makeRoom();
    this.scroller.scrollTop = top / this.#stretch;
  }

  #makeRoom() {
    byId("scroll-room").style.height = `${Math.max(this.layout.height - this.plot.clientHeight, 0) / this.#stretch}px`;
  }

  /** After a change of time. */
  redraw() {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame(() => {
      this.#isFrameDue = false;
      if (this.plot.clientWidth > 0) this.#draw();
    });
  }

  /** After a change of size or colours. */
  repaint() {
    this.theme = readTheme();
    this.#areNamesStale = this.#isOverviewStale = true;
    this.redraw();
  }

  /** After a change of what the rows show. */
  rearrange() {
    this.layout.rebuild(this.plot.clientHeight);
    byId("no-rows").hidden = this.layout.rows.length > 0;
    this.repaint();
  }

  /** @param {string} query */
  search(query) {
    this.highlight = new Highlighting(this.trace, this.colouring.ofName, query);
    this.select(null);
    this.repaint();
  }

  /** @param {Picked | null} picked */
  select(picked) {
    this.selection = picked;
    byId("selection").replaceChildren(...(picked ? [itemCard(this, picked)] : []));
    if (picked) byId("side").scrollTop = 0;
    this.redraw();
  }

  /** @param {Picked} picked */
  zoomTo({ item }) {
    const [begin, end] = [this.trace.items.begin[item], this.trace.items.end[item]];
    this.view.centre((begin + end) / 2, end > begin ? (end - begin) * 1.25 : this.view.span / 10);
  }

  /**
   * Selects an item, and does what it takes to bring it into view.
   * @param {Picked} picked
   */
  reveal(picked) {
    const { view, layout } = this;
    const { line, item } = picked;
    if (!line.type.isShown) byId(`type-${line.type.order}`).click();
    if (layout.topOf(line) === undefined) {
      if (Number.isNaN(layout.anchors[line.thread.index])) layout.filter = inputById("filter").value = "";
      line.thread.task.isOpen = true;
      this.rearrange();
    }
    const top = layout.topOf(line) ?? 0;
    if (top < this.top || top > this.top + this.plot.clientHeight - 30) this.top = top - this.plot.clientHeight / 3;
    const [begin, end] = [this.trace.items.begin[item], this.trace.items.end[item]];
    if (end > begin && view.xOf(end) - view.xOf(begin) < 4) view.centre((begin + end) / 2, (end - begin) * 20);
    else if (end <= view.begin || begin >= view.end) view.centre(begin + Math.min(end - begin, view.span / 2) / 2);
    this.select(picked);
  }

  #draw() {
    const { trace, view, theme, layout, highlight } = this;
    const height = this.plot.clientHeight;
    view.width = this.plot.clientWidth;
    this.#makeRoom();
    const { top } = this;
    this.rows = layout.visible(top, top + height);
    if (this.#areNamesStale) showRowNames(this);
    if (this.#isOverviewStale) drawOverview(this);
    this.#areNamesStale = this.#isOverviewStale = false;
    placeWindow(view);

    const context = blankContext(this.plot);
    this.#drawBackground(context, drawAxis(view, theme));
    this.#raster.clear(view.width, height);
    new RowPainter(context, { raster: this.#raster, trace, view, theme, highlight }).paint(this.rows);
    const arrows = this.showsArrows ? chooseArrows(this) : { drawn: [], inView: 0 };
    this.arrows = arrows.drawn;
    drawArrows(context, arrows.drawn, theme);
    this.#drawSelection(context);
    showStatus(this, arrows);
    this.plot.dispatchEvent(new Event("drawn"));
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number[]} ticks
   */
  #drawBackground(context, ticks) {
    const bottom = Math.min(this.layout.height, this.plot.clientHeight);
    context.fillStyle = this.theme.panel;
    for (const row of this.rows) if (!row.thread) context.fillRect(0, row.top, this.view.width, row.height);
    context.fillStyle = this.theme.rule;
    for (const row of this.rows) if (!row.isFlat) context.fillRect(0, row.top + row.height - 1, this.view.width, 1);
    context.globalAlpha = 0.5;
    for (const x of ticks) context.fillRect(x, 0, 1, bottom);
    context.globalAlpha = 1;
  }

  /** @param {CanvasRenderingContext2D} context */
  #drawSelection(context) {
    const { selection, view } = this;
    const band = this.rows.flatMap((row) => row.bands).find(({ line }) => line === selection?.line);
    if (!selection || !band) return;
    const margin = band.line.type.shape === "instants" ? 7 : 1;
    const left = Math.max(view.xOf(this.trace.items.begin[selection.item]) - margin, -4);
    const right = Math.min(view.xOf(this.trace.items.end[selection.item]) + margin, view.width + 4);
    context.strokeStyle = this.theme.text;
    context.lineWidth = 2;
    if (right > left) context.strokeRect(left, band.top - 1, right - left, band.height + 2);
    context.lineWidth = 1;
  }
}
