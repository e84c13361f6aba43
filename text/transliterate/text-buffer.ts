/** Builds a string from UTF-16 units, several times faster than joining its letters would. */
export class TextBuffer {
  #units = new Uint16Array(1024);
  #bytes = Buffer.from(this.#units.buffer);
  #length = 0;

  addUnit(unit: number): void {
    if (this.#length === this.#units.length) this.#grow();
    this.#units[this.#length++] = unit;
  }

  add(text: string): void {
    for (let index = 0; index < text.length; index++) this.addUnit(text.charCodeAt(index));
  }

  /** Gives the text, and empties the buffer. */
  take(): string {
    const text = this.#bytes.toString("utf16le", 0, 2 * this.#length);
    this.#length = 0;
    return text;
  }

  #grow(): void {
    const units = new Uint16Array(2 * this.#length);
    units.set(this.#units);
    this.#units = units;
    this.#bytes = Buffer.from(units.buffer);
  }
}
