import { MASKED } from "../../tensor/packing.ts";

/**
 * Which slots of a sentence's cache each of its hypotheses descends from. Hypotheses share most of their past, and a
 * slot that none of them sees is used again, so a beam needs little more cache than one hypothesis does.
 */
export class CacheSlots {
  /** The slots that each sentence has. */
  capacity = 0;
  /** [rows, capacity]: 0 at the row's earlier tokens, and `MASKED` elsewhere. */
  mask = new Float32Array();
  sentences: number;
  #rows: number;
  readonly #growth: number;

  /** The capacity is kept a multiple of `growth`. */
  constructor(sentences: number, growth: number) {
    this.sentences = this.#rows = sentences;
    this.#growth = growth;
  }

  /** A free slot for each row's next token. It may raise the capacity. */
  claim(): Int32Array {
    const { mask, capacity } = this;
    const width = this.#rows / this.sentences;
    const slots = new Int32Array(this.#rows);
    let needed = capacity;
    for (let first = 0; first < this.#rows; first += width) {
      let slot = 0;
      for (let row = first; row < first + width; slot++) {
        let isFree = true;
        for (let other = first; isFree && slot < capacity && other < first + width; other++) {
          isFree = mask[other * capacity + slot] !== 0;
        }
        if (isFree) slots[row++] = slot;
      }
      needed = Math.max(needed, slot);
    }
    if (needed > capacity) this.#rebuild(this.#rows, Math.ceil(needed / this.#growth) * this.#growth, (row) => row);
    return slots;
  }

  /** Makes the claimed slots part of their rows' past. */
  occupy(slots: Int32Array): void {
    for (let row = 0; row < slots.length; row++) this.mask[row * this.capacity + slots[row]!] = 0;
  }

  /** As a `Decoder` does. */
  reorder(rows: Int32Array, sentences?: Int32Array): void {
    this.sentences = sentences?.length ?? this.sentences;
    this.#rebuild(rows.length, this.capacity, (row) => rows[row]!);
  }

  #rebuild(rows: number, capacity: number, originOf: (row: number) => number): void {
    const { mask: old, capacity: kept } = this;
    const mask = new Float32Array(rows * capacity).fill(MASKED);
    for (let row = 0; row < rows; row++) {
      const from = originOf(row) * kept;
      for (let slot = 0; slot < kept; slot++) mask[row * capacity + slot] = old[from + slot]!;
    }
    this.mask = mask;
    this.capacity = capacity;
    this.#rows = rows;
  }
}
