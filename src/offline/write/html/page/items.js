// The slices, instants, samples and summaries of all lines, in columns. ../line_encoder.cpp writes them.
import { Reader } from "./bytes.js";

export class Items {
  /**
   * @param {Reader} reader
   * @param {Type[]} types
   */
  constructor(reader, types) {
    const capacity = reader.natural();
    const parts = reader.natural();
    this.bytes = reader.bytes;
    this.types = types;
    this.size = 0;
    this.begin = new Float64Array(capacity);
    this.end = new Float64Array(capacity);
    /** More than 1 in a summary. */
    this.count = new Float64Array(capacity);
    /** An item has the parts from its own entry up to the next one's, the heaviest first. A slice has one. */
    this.firstPart = new Uint32Array(capacity + 1);
    this.partName = new Uint32Array(parts);
    /** Of the item's length, or of its instants. */
    this.partShare = new Float32Array(parts);
    /** Offsets in the bytes, or 0. Attributes are decoded only when they are looked at. */
    this.attributesAt = new Uint32Array(capacity);
    this.last = new Float64Array(capacity);
    this.low = new Float64Array(capacity);
    this.high = new Float64Array(capacity);
  }

  /**
   * @param {Reader} reader
   * @param {Type["shape"]} shape
   */
  readLine(reader, shape) {
    let time = 0;
    for (let left = reader.natural(); left > 0; left--) {
      const item = this.size++;
      this.begin[item] = time += reader.natural();
      this.end[item] = time += reader.natural();
      const isSummary = (this.count[item] = reader.natural()) > 1;
      let part = this.firstPart[item];
      if (shape === "counter") {
        const last = (this.last[item] = reader.number());
        this.low[item] = isSummary ? reader.number() : last;
        this.high[item] = isSummary ? reader.number() : last;
      } else if (isSummary) {
        const filled = shape === "instants" ? 1 : reader.natural() / (this.end[item] - this.begin[item] || 1);
        for (const end = part + reader.natural(); part < end; part++) {
          this.partName[part] = reader.natural();
          this.partShare[part] = (filled * reader.natural()) / 1000;
        }
      } else {
        const code = reader.natural();
        this.partName[part] = code >>> 1;
        this.partShare[part++] = 1;
        if (code & 1) {
          this.attributesAt[item] = reader.offset;
          this.#readAttributes(reader);
        }
      }
      this.firstPart[item + 1] = part;
    }
  }

  /** @param {Reader} reader */
  #readAttributes(reader) {
    /** @type {Attribute[]} */
    const attributes = [];
    for (let left = reader.natural(); left > 0; left--) {
      const type = this.types[reader.natural()];
      attributes.push({ type, value: type.shape === "counter" ? reader.quantity() : reader.natural() });
    }
    return attributes;
  }

  /**
   * They are decoded anew each time.
   * @param {number} item
   */
  attributesOf(item) {
    const offset = this.attributesAt[item];
    return offset === 0 ? [] : this.#readAttributes(new Reader(this.bytes, offset));
  }

  /** @param {number} item */
  nameOf(item) {
    return this.partName[this.firstPart[item]];
  }

  /**
   * The first that ends at the time or later, or else the line's end.
   * @param {Line} line
   * @param {number} time
   */
  reaching(line, time) {
    return firstWhere(line.first, line.end, (item) => this.end[item] >= time);
  }

  /**
   * The last that begins at the time or earlier, or else one before the line's first.
   * @param {Line} line
   * @param {number} time
   */
  begunBy(line, time) {
    return firstWhere(line.first, line.end, (item) => this.begin[item] > time) - 1;
  }
}

/**
 * A binary search. It gives `end` if the test holds for none.
 * @param {number} first
 * @param {number} end
 * @param {(index: number) => boolean} holds
 */
export function firstWhere(first, end, holds) {
  while (first < end) {
    const middle = (first + end) >>> 1;
    if (holds(middle)) end = middle;
    else first = middle + 1;
  }
  return first;
}
