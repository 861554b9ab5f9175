// Which span a thread's work, or another span, belongs to. The links are found when they are first asked for.

const MOST_AROUND = 4;

export class Spans {
  /** @type {Map<number, number> | undefined} By item, the item of its span. */
  #links;

  /**
   * @param {Items} items
   * @param {Line[]} lines
   * @param {Type[]} types
   */
  constructor(items, lines, types) {
    this.items = items;
    this.lines = lines;
    if (!types.some(({ role }) => role === "forSpan")) this.#links = new Map();
  }

  #findLinks() {
    const { items } = this;
    /** @type {Map<string, number>} */
    const spans = new Map();
    /** @type {[number, string][]} */
    const members = [];
    for (const { first, end, thread } of this.lines) {
      for (let item = first; item < end; item++) {
        for (const { type, value } of items.attributesOf(item)) {
          // A span's number counts within its task.
          if (type.role === "span") spans.set(`${thread.task.threads[0].index} ${value}`, item);
          if (type.role === "forSpan") members.push([item, `${thread.task.threads[0].index} ${value}`]);
        }
      }
    }
    /** @type {Map<number, number>} */
    const links = new Map();
    for (const [item, id] of members) {
      const span = spans.get(id);
      if (span !== undefined) links.set(item, span);
    }
    return links;
  }

  /** The items that belong to a span. */
  members() {
    return (this.#links ??= this.#findLinks()).keys();
  }

  /**
   * The spans that an item belongs to, from the nearest.
   * @param {number} item
   */
  around(item) {
    const links = (this.#links ??= this.#findLinks());
    const found = [];
    for (let span = links.get(item); span !== undefined && found.length < MOST_AROUND; span = links.get(span)) {
      found.push(span);
    }
    return found;
  }
}
