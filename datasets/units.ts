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

  #copy(text: string, start: number): number {
    const { values } = this;
    for (let index = 0; index < text.length; index++) values[start + index] = text.charCodeAt(index);
    return start + text.length;
  }

  toString(): string {
    return this.#bytes.toString("utf16le", 0, 2 * this.length);
  }
}
