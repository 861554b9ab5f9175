// The stretch of time that is in view.

const SHORTEST_VIEW = 10;

export class View {
  /**
   * @param {number} duration
   * @param {() => void} changed
   */
  constructor(duration, changed) {
    this.duration = Math.max(duration, SHORTEST_VIEW);
    this.changed = changed;
    this.begin = 0;
    this.span = this.duration;
    /** In CSS pixels. */
    this.width = 1;
  }

  get end() {
    return this.begin + this.span;
  }

  /** @param {number} time */
  xOf(time) {
    return ((time - this.begin) / this.span) * this.width;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.begin + (x / this.width) * this.span;
  }

  /** @param {number} span */
  #allowed(span) {
    // Late in a very long run, a double cannot tell nanoseconds apart.
    return Math.min(Math.max(span, SHORTEST_VIEW, this.duration * 2 ** -48), this.duration);
  }

  /**
   * @param {number} begin
   * @param {number} span
   */
  show(begin, span) {
    this.span = this.#allowed(span);
    this.begin = Math.min(Math.max(begin, 0), this.duration - this.span);
    this.changed();
  }

  showAll() {
    this.show(0, this.duration);
  }

  /**
   * @param {number} time
   * @param {number} span
   */
  centre(time, span = this.span) {
    this.show(time - this.#allowed(span) / 2, span);
  }

  /**
   * @param {number} factor Above 1 it zooms in.
   * @param {number} x The place that stays still.
   */
  zoom(factor, x = this.width / 2) {
    const span = this.#allowed(this.span / factor);
    this.show(this.timeAt(x) - (x / this.width) * span, span);
  }

  /** @param {number} pixels */
  pan(pixels) {
    this.show(this.timeAt(pixels), this.span);
  }
}
