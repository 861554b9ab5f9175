// Reads the encodings of ../bytes.h.

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

export class Reader {
  /**
   * @param {Uint8Array} bytes
   * @param {number} offset
   */
  constructor(bytes, offset = 0) {
    this.bytes = bytes;
    this.offset = offset;
  }

  // Shifts would lose all but 32 bits.
  natural() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.offset++];
      value += (byte & 127) * scale;
      if ((byte & 128) === 0) return value;
    }
  }

  number() {
    const code = this.natural();
    if (code !== 1) return code % 4 === 0 ? code / 4 : (2 - code) / 4;
    this.offset += 8;
    return new DataView(this.bytes.buffer).getFloat64(this.offset - 8, true);
  }

  /** A number, or the digits of an integer that a double would round. */
  quantity() {
    if (this.bytes[this.offset] !== 3) return this.number();
    this.offset++;
    return this.text();
  }

  text() {
    const size = this.natural();
    this.offset += size;
    return size === 0 ? "" : utf8.decode(this.bytes.subarray(this.offset - size, this.offset));
  }
}

/** @param {string} base64 */
export async function unpack(base64) {
  const characters = atob(base64);
  const deflated = new Uint8Array(characters.length);
  for (let index = 0; index < deflated.length; index++) deflated[index] = characters.charCodeAt(index);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
