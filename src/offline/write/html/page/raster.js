// Pixels that are set directly. A canvas call for each of a million slices would take a second.

/**
 * @param {string} colour Such as "#77aadd".
 * @param {number} opacity
 */
export function pixelOf(colour, opacity = 1) {
  const channels = [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));
  return new Uint32Array(Uint8Array.of(...channels, opacity * 255).buffer)[0];
}

export class Raster {
  constructor() {
    this.canvas = document.createElement("canvas");
    this.image = new ImageData(1, 1);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.width = 1;
    this.height = 1;
  }

  /**
   * @param {number} width In CSS pixels.
   * @param {number} height
   */
  clear(width, height) {
    [width, height] = [Math.max(width, 1), Math.max(height, 1)];
    if (width === this.width && height === this.height) {
      this.pixels.fill(0);
      return;
    }
    Object.assign(this, { width, height, image: new ImageData(width, height) });
    Object.assign(this.canvas, { width, height });
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  /**
   * All are whole numbers, and the right and bottom are not included.
   * @param {number} left
   * @param {number} right
   * @param {number} top
   * @param {number} bottom
   * @param {number} pixel
   */
  fill(left, right, top, bottom, pixel) {
    const { pixels, width } = this;
    left = Math.max(left, 0);
    right = Math.min(right, width);
    const end = Math.min(bottom, this.height) * width;
    for (let start = Math.max(top, 0) * width; start < end; start += width) {
      for (let x = left; x < right; x++) pixels[start + x] = pixel;
    }
  }

  /**
   * Sets the pixels of a column that are still clear.
   * @param {number} x
   * @param {number} top
   * @param {number} bottom
   * @param {number} pixel
   */
  fillBehind(x, top, bottom, pixel) {
    const { pixels, width } = this;
    const end = Math.min(bottom, this.height) * width;
    for (let index = Math.max(top, 0) * width + x; index < end; index += width) pixels[index] ||= pixel;
  }

  /**
   * Clears diagonal lines.
   * @param {number} left
   * @param {number} right
   * @param {number} top
   * @param {number} bottom
   */
  hatch(left, right, top, bottom) {
    const PERIOD = 6;
    left = Math.max(left, 0);
    for (let y = Math.max(top, 0); y < Math.min(bottom, this.height); y++) {
      const first = left + ((PERIOD - ((left + y - top) % PERIOD)) % PERIOD);
      for (let x = first; x < Math.min(right, this.width); x += PERIOD) this.pixels[y * this.width + x] = 0;
    }
  }

  /** @param {CanvasRenderingContext2D} context */
  drawOn(context) {
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(this.canvas, 0, 0);
  }
}
