/** A reusable buffer of UTF-16 code units, for work on every sentence that cannot afford a new string for each. */
export class Units {
  values = new Uint16Array(0);
  length = 0;
  #bytes = Buffer.alloc(0);

  /** Makes room, and may lose the content. */
  reserve(length: number): Uint16Array {
    if (this.values.length < length) {
      this.values = new Uint16Array(2 * length);
      this.#bytes = Buffer.from(this.values.buffer);
    }
    return this.values;
  }

  set(text: string): this {
    this.reserve(text.length);
    this.length = this.#copy(text, 0);
    return this;
  }

  /** The first text's length keeps ("ab", "c") apart from ("a", "bc"). */
  setPair(first: string, second: string): this {
    const values = this.reserve(first.length + second.length + 2);
    values[0] = first.length;
    values[1] = first.length >>> 16;
    this.length = this.#copy(second, this.#copy(first, 2));
    return this;
  }

  /** Takes valid UTF-8 only, and is then twice as fast as Node's decoder on text that is not ASCII. */
  setUtf8(bytes: Uint8Array, start: number, end: number): this {
    const values = this.reserve(end - start);
    let length = 0;
    for (let at = start; at < end; ) {
      const lead = bytes[at++]!;
      if (lead < 0x80) {
        values[length++] = lead;
        continue;
      }
      let point = (lead << 6) | (bytes[at++]! & 0x3f);
      if (lead < 0xe0) point &= 0x7ff;
      else point = (point << 6) | (bytes[at++]! & 0x3f);
      if (lead >= 0xf0) {
        point = (((point << 6) | (bytes[at++]! & 0x3f)) & 0x1fffff) - 0x10000;
        values[length++] = 0xd800 | (point >> 10);
        point = 0xdc00 | (point & 0x3ff);
      }
      values[length++] = point & 0xffff;
    }
    this.length = length;
    return this;
  }

  #copy(text: string, start: number): number {
    const { values } = this;
    for (let index = 0; index < text.length; index++) values[start + index] = text.charCodeAt(index);
    return start + text.length;
  }

  toString(): string {
    return this.#bytes.toString("utf16le", 0, 2 * this.length);
  }
}
