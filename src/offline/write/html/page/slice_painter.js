// Paints lines of slices. Those too narrow to see share their column of pixels in proportion to their time, so a
// busy line reads as a stacked chart and not as whichever slice was drawn last.
import { COLOURS, DIMMED } from "./colours.js";
import { pixelOf } from "./raster.js";

const NARROWEST_SLICE = 2;
const NARROWEST_SUMMARY = 6;
const NARROWEST_LABEL = 22;

/** @typedef {{ item: number, left: number, right: number, band: Band, colour: number }} Caption */

export class SlicePainter {
  /** @param {Scene} scene */
  constructor({ raster, trace, view, theme, highlight }) {
    this.raster = raster;
    this.items = trace.items;
    this.view = view;
    this.highlight = highlight;
    this.solid = Uint32Array.from(theme.colours, (colour) => pixelOf(colour));
    this.faint = Uint32Array.from(theme.colours, (colour) => pixelOf(colour, 0.22));
    /** By column, then by colour: how much of the pixel's time it has. */
    this.shares = new Float32Array(raster.width * COLOURS);
    this.isMixed = new Uint8Array(raster.width);
    /** How much of each column the last line covered. */
    this.covered = new Float32Array(raster.width);
  }

  /**
   * Returns the slices that have room for a label.
   * @param {Band} band
   */
  paint(band) {
    const { items, view, highlight, shares, isMixed } = this;
    const { begin, end, count, firstPart, partShare } = items;
    const [origin, scale, width] = [view.begin, view.width / view.span, this.raster.width];
    /** @type {Caption[]} */
    const captions = [];
    this.covered.fill(0);
    const last = items.begunBy(band.line, view.end);
    for (let item = items.reaching(band.line, origin); item <= last; item++) {
      const left = (begin[item] - origin) * scale;
      const right = (end[item] - origin) * scale;
      if (right - left >= (count[item] > 1 ? NARROWEST_SUMMARY : NARROWEST_SLICE)) {
        const caption = this.#paintWide(item, left, right, band);
        if (caption.right - caption.left >= NARROWEST_LABEL) captions.push(caption);
        continue;
      }
      let x = Math.min(Math.max(left, 0), width - 1) | 0;
      do {
        const overlap = Math.min(right, x + 1) - Math.max(left, x);
        for (let part = firstPart[item]; part < firstPart[item + 1]; part++) {
          shares[x * COLOURS + highlight.colourOf(part)] += Math.max(overlap * partShare[part], 1e-9);
        }
        isMixed[x] = 1;
      } while (++x < right && x < width);
    }
    for (let x = 0; x < width; x++) if (isMixed[x]) this.#paintMixed(x, band);
    return captions;
  }

  /**
   * @param {number} item
   * @param {number} from
   * @param {number} to
   * @param {Band} band
   */
  #paintWide(item, from, to, band) {
    const { items, raster, highlight } = this;
    const left = Math.round(Math.max(from, 0));
    // A gap parts it from the next.
    const right = Math.round(Math.min(to - (to - from >= 4 ? 1 : 0), raster.width));
    const bottom = band.top + band.height;
    const first = items.firstPart[item];
    const colour = highlight.colourOf(first);
    this.covered.fill(1, left, right);
    if (items.count[item] === 1) {
      raster.fill(left, right, band.top, bottom, this.solid[colour]);
    } else {
      let [y, sum] = [bottom, 0];
      for (let part = first; part < items.firstPart[item + 1]; part++) {
        sum += items.partShare[part];
        const own = highlight.colourOf(part);
        const least = highlight.isSearching && own !== DIMMED ? 2 : 0;
        const top = Math.max(Math.min(bottom - Math.round(sum * band.height), y - least), band.top);
        raster.fill(left, right, top, y, this.solid[own]);
        y = top;
      }
      for (let x = left; x < right; x++) raster.fillBehind(x, band.top, y, this.faint[colour]);
      raster.hatch(left, right, band.top, bottom);
    }
    return { item, left, right, band, colour };
  }

  /**
   * @param {number} x
   * @param {Band} band
   */
  #paintMixed(x, band) {
    const { raster, shares } = this;
    const base = x * COLOURS;
    const bottom = band.top + band.height;
    // In a thin band, plain rounding would always drop the smaller shares.
    const rounding = band.height > 8 ? 0.5 : (x * 0.618034) % 1;
    let [y, sum, main, match] = [bottom, 0, 0, -1];
    for (let colour = 0; colour < COLOURS; colour++) {
      const share = shares[base + colour];
      if (share === 0) continue;
      if (share > shares[base + main]) main = colour;
      if (colour !== DIMMED && (match < 0 || share > shares[base + match])) match = colour;
      sum += share;
      const top = bottom - Math.min(Math.floor(sum * band.height + rounding), band.height);
      raster.fill(x, x + 1, top, y, this.solid[colour]);
      y = top;
    }
    // However short a slice is, it leaves a mark, and a match leaves a whole column.
    if (this.highlight.isSearching && match >= 0) raster.fill(x, x + 1, band.top, bottom, this.solid[match]);
    if (y === bottom && band.height > 8) raster.fill(x, x + 1, bottom - 2, bottom, this.solid[main]);
    raster.fillBehind(x, band.top, y, this.faint[main]);
    this.covered[x] += sum;
    shares.fill(0, base, base + COLOURS);
    this.isMixed[x] = 0;
  }
}
