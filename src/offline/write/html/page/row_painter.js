// Paints rows: first their pixels, and over those the instants and the labels.
import { DIMMED, NEUTRAL } from "./colours.js";
import { paintCounter } from "./counter_painter.js";
import { exactNumber, unqualified } from "./format.js";
import { SlicePainter } from "./slice_painter.js";

/** @import { Caption } from "./slice_painter.js" */

const LOWEST_LABEL = 12;
const LABEL_COLOUR = "#14171c";

export class RowPainter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Scene} scene
   */
  constructor(context, scene) {
    this.context = context;
    this.scene = scene;
    this.slices = new SlicePainter(scene);
  }

  /** @param {{ bands: Band[], isFlat: boolean }[]} rows */
  paint(rows) {
    const isInView = (/** @type {Band} */ band) => band.top + band.height > 0 && band.top < this.scene.raster.height;
    const captions = rows.flatMap((row) => this.#paintPixels(row.bands.filter(isInView), row.isFlat));
    this.scene.raster.drawOn(this.context);
    for (const caption of captions) this.#drawCaption(caption);
    for (const band of rows.flatMap((row) => row.bands).filter(isInView)) {
      if (band.height >= LOWEST_LABEL && band.line.type.shape === "instants") this.#drawInstants(band);
    }
  }

  /**
   * @param {Band[]} bands
   * @param {boolean} isFlat
   */
  #paintPixels(bands, isFlat) {
    /** @type {Caption[]} */
    let captions = [];
    for (const band of bands) {
      const { shape } = band.line.type;
      if (shape === "counter") {
        paintCounter(this.scene, band);
      } else if (shape !== "instants" || band.height < LOWEST_LABEL) {
        const own = this.slices.paint(band);
        if (isFlat) captions = captions.filter((caption) => this.#shortenToUncovered(caption));
        if (band.height >= LOWEST_LABEL) captions.push(...own);
      }
    }
    return captions;
  }

  /** @param {Caption} caption */
  #shortenToUncovered(caption) {
    const isCovered = (/** @type {number} */ x) => this.slices.covered[x] > 0.2;
    while (caption.left < caption.right && isCovered(caption.left)) caption.left++;
    let x = caption.left;
    while (x < caption.right && !isCovered(x)) x++;
    caption.right = x;
    return caption.right > caption.left;
  }

  /**
   * Draws as much as fits, if that is worth reading.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  #drawFitted(text, x, y, room) {
    const NARROWEST_LETTER = 2.5;
    if (text.length > room / NARROWEST_LETTER || this.context.measureText(text).width > room)
      text = unqualified(text, "");
    let letters = Array.from(text.slice(0, room / NARROWEST_LETTER + 2));
    for (let shown = letters.join(""); letters.length > 0; shown = `${letters.join("")}…`) {
      const { width } = this.context.measureText(shown);
      if (width <= room) return this.context.fillText(shown, x, y);
      letters = letters.slice(0, Math.min((letters.length * room) / width, letters.length - 1));
      if (letters.length < 2) break;
    }
  }

  /** @param {Caption} caption */
  #drawCaption({ item, left, right, band, colour }) {
    const { context } = this;
    const { theme, trace } = this.scene;
    const { items, names } = trace;
    const y = band.top + band.height / 2 + 0.5;
    if (items.count[item] > 1) {
      const text = `${exactNumber(items.count[item])} slices`;
      const { width } = context.measureText(text);
      if (width + 12 > right - left) return;
      context.fillStyle = theme.page;
      context.fillRect(left + 3, y - 7, width + 6, 13);
      context.fillStyle = theme.text;
      context.fillText(text, left + 6, y);
    } else {
      context.fillStyle = colour === DIMMED ? theme.muted : colour >= NEUTRAL ? theme.text : LABEL_COLOUR;
      this.#drawFitted(names[items.nameOf(item)].label, left + 4, y, right - left - 6);
    }
  }

  /**
   * Diamonds, with labels where there is room. Of those that would hide each other it draws one, and every match.
   * @param {Band} band
   */
  #drawInstants(band) {
    const RADIUS = 5;
    const { context } = this;
    const { theme, trace, view, highlight } = this.scene;
    const { items, names } = trace;
    const y = band.top + band.height / 2;
    const last = items.begunBy(band.line, view.timeAt(view.width + RADIUS));
    let [free, freeForMatch] = [-Infinity, -Infinity];
    context.strokeStyle = theme.muted;
    for (let item = items.reaching(band.line, view.timeAt(-RADIUS)); item <= last; item++) {
      const x = Math.max(view.xOf(items.begin[item]), -RADIUS);
      const colour = highlight.colourOf(items.firstPart[item]);
      if (x < (colour === DIMMED ? free : freeForMatch)) continue;
      // A summary is stretched from its first instant to its last.
      const right = Math.min(view.xOf(items.end[item]), view.width + RADIUS);
      free = right + RADIUS;
      if (colour !== DIMMED) freeForMatch = free;
      context.beginPath();
      context.moveTo(x - RADIUS, y);
      context.lineTo(x, y - RADIUS);
      context.lineTo(right, y - RADIUS);
      context.lineTo(right + RADIUS, y);
      context.lineTo(right, y + RADIUS);
      context.lineTo(x, y + RADIUS);
      context.closePath();
      context.fillStyle = theme.colours[colour];
      context.fill();
      context.stroke();
      const room = (item < last ? view.xOf(items.begin[item + 1]) : view.width) - right - 3 * RADIUS;
      if (room < 20) continue;
      const count = items.count[item];
      context.fillStyle = colour === DIMMED ? theme.muted : theme.text;
      const text = count > 1 ? `${exactNumber(count)} instants` : names[items.nameOf(item)].label;
      this.#drawFitted(text, right + RADIUS + 3, y + 0.5, room);
    }
  }
}
