const SPACE = 0x20;

/** Numbers the distinct words of texts from 0. Unlike a Map, it needs no word to be cut out of its text. */
export class WordIndex {
  size = 0;
  /** Where the word that was last read starts and ends. */
  start = 0;
  end = 0;
  /** A hash table of four numbers a word: its hash, its number plus 1, and its start and end in `#units`. */
  #slots = new Int32Array(4096);
  /** The distinct words, end to end. */
  #units = new Uint16Array(4096);
  #used = 0;
  /** A copy of the open text with a space after it, which is quicker to read than the string. */
  #text = new Uint16Array(0);
  #bytes = Buffer.alloc(0);
  #length = 0;

  open(text: string): void {
    this.#length = text.length;
    if (this.#length >= this.#text.length) {
      this.#text = new Uint16Array(2 * this.#length + 1);
      this.#bytes = Buffer.from(this.#text.buffer);
    }
    if (this.#used + this.#length > this.#units.length) this.#growUnits(this.#length);
    this.#bytes.write(text, 0, "utf16le");
    this.#text[this.#length] = SPACE;
    this.end = -1;
  }

  /** The number of the open text's next stretch between spaces, or -1 after the last. */
  next(): number {
    const start = this.end + 1;
    if (start > this.#length) return -1;
    const text = this.#text;
    let end = start;
    let hash = 0x811c9dc5 | 0;
    for (let unit = text[end]!; unit !== SPACE; unit = text[++end]!) hash = Math.imul(hash ^ unit, 0x01000193);
    this.start = start;
    this.end = end;

    const units = this.#units;
    const slots = this.#slots;
    let slot = firstSlot(slots, hash);
    for (; slots[slot + 1] !== 0; slot = nextSlot(slots, slot)) {
      let known = slots[slot + 2]!;
      if (slots[slot] !== hash || slots[slot + 3]! - known !== end - start) continue;
      let at = start;
      while (at < end && text[at] === units[known++]) at++;
      if (at === end) return slots[slot + 1]! - 1;
    }
    slots[slot] = hash;
    slots[slot + 1] = ++this.size;
    slots[slot + 2] = this.#used;
    for (let at = start; at < end; at++) units[this.#used++] = text[at]!;
    slots[slot + 3] = this.#used;
    if (8 * this.size > slots.length) this.#growSlots();
    return this.size - 1;
  }

  #growUnits(more: number): void {
    const units = new Uint16Array(2 * (this.#used + more));
    units.set(this.#units);
    this.#units = units;
  }

  #growSlots(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += 4) {
      if (old[from + 1] === 0) continue;
      let slot = firstSlot(slots, old[from]!);
      while (slots[slot + 1] !== 0) slot = nextSlot(slots, slot);
      for (let field = 0; field < 4; field++) slots[slot + field] = old[from + field]!;
    }
    this.#slots = slots;
  }
}

const firstSlot = (slots: Int32Array, hash: number) => ((hash ^ (hash >>> 15)) << 2) & (slots.length - 1);

const nextSlot = (slots: Int32Array, slot: number) => (slot + 4) & (slots.length - 1);
