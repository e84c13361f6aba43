const SPACE = 0x20;

/** Numbers the distinct words of texts from 0. Unlike a Map, it needs no word to be cut out of its text. */
export class WordIndex {
  size = 0;
  /** Where the word that was last read ends. */
  end = 0;
  /** A hash table of four numbers a word: its hash, its number plus 1, and its start and end in `#units`. */
  #slots = new Int32Array(4096);
  #units = new Uint16Array(4096);
  #used = 0;

  /** The number of the word from `start` up to the next space. */
  read(text: string, start: number): number {
    const from = this.#used;
    if (from + text.length - start > this.#units.length) this.#growUnits(text.length);
    const units = this.#units;
    let to = from;
    let hash = 0x811c9dc5 | 0;
    for (let index = start; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit === SPACE) break;
      units[to++] = unit;
      hash = Math.imul(hash ^ unit, 0x01000193);
    }
    this.end = start + to - from;

    const slots = this.#slots;
    let slot = firstSlot(slots, hash);
    for (; slots[slot + 1] !== 0; slot = nextSlot(slots, slot)) {
      let known = slots[slot + 2]!;
      if (slots[slot] !== hash || slots[slot + 3]! - known !== to - from) continue;
      let at = from;
      while (at < to && units[at] === units[known++]) at++;
      if (at === to) return slots[slot + 1]! - 1;
    }
    slots[slot] = hash;
    slots[slot + 1] = ++this.size;
    slots[slot + 2] = from;
    slots[slot + 3] = to;
    this.#used = to;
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
