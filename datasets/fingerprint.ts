// Finds equal texts in a corpus of any size. Each part's fingerprints are saved in buckets, and one bucket of all the
// parts is compared at a time.
import type { Units } from "../text/units.ts";
import { loadNumbers, saveNumbers } from "./notes.ts";

const buckets = 256;
/** A fingerprint's two halves, and its row. */
const entryLength = 3;

/** 64 bits stand for a text. Among 50 million texts, the odds that any two share them are 1 in 15,000. */
export class Fingerprints {
  #entries = new Int32Array(entryLength * 1024);
  #length = 0;

  add(row: number, { values, length }: Units): void {
    let low = length;
    let high = ~length;
    for (let index = 0; index < length; index++) {
      low = Math.imul(low ^ values[index]!, 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul(high + values[index]!, 0x85ebca6b);
      high ^= high >>> 13;
    }
    if (this.#length === this.#entries.length) {
      const grown = new Int32Array(2 * this.#length);
      grown.set(this.#entries);
      this.#entries = grown;
    }
    this.#entries[this.#length++] = low;
    this.#entries[this.#length++] = high;
    this.#entries[this.#length++] = row;
  }

  /** `rows` is the size of the part. */
  save(folder: string, rows: number): void {
    const entries = this.#entries;
    const bucketOf = (entry: number) => entries[entry + 1]! >>> 24;
    const starts = new Uint32Array(buckets + 1);
    for (let entry = 0; entry < this.#length; entry += entryLength) starts[bucketOf(entry) + 1]! += entryLength;
    for (let bucket = 0; bucket < buckets; bucket++) starts[bucket + 1]! += starts[bucket]!;
    saveNumbers(folder, "buckets", Uint32Array.of(...starts, rows));

    const sorted = new Uint32Array(this.#length);
    for (let entry = 0; entry < this.#length; entry += entryLength) {
      const bucket = bucketOf(entry);
      for (let field = 0; field < entryLength; field++) sorted[starts[bucket]!++] = entries[entry + field]!;
    }
    saveNumbers(folder, "fingerprints", sorted);
  }
}

/** A row's place in the whole corpus. */
type Position = number;

/**
 * `folders` has one for each part, in order. Calls `found` for each text that was met before, with the part and row
 * that it is in.
 */
export function findRepeats(
  folders: readonly string[],
  found: (part: number, row: number, position: Position, earliest: Position) => void,
): void {
  const parts = folders.map((folder) => ({ folder, starts: loadNumbers(folder, "buckets") }));
  for (let bucket = 0; bucket < buckets; bucket++) {
    const size = parts.reduce((sum, { starts }) => sum + starts[bucket + 1]! - starts[bucket]!, 1);
    const slots = 2 ** Math.ceil(Math.log2(size / entryLength) + 2);
    // Open addressing. A slot holds a fingerprint and its earliest position plus one.
    const table = new Uint32Array(entryLength * slots);
    let first = 0;
    for (const [part, { folder, starts }] of parts.entries()) {
      const entries = loadNumbers(folder, "fingerprints", starts[bucket], starts[bucket + 1]);
      for (let entry = 0; entry < entries.length; entry += entryLength) {
        const low = entries[entry]!;
        const high = entries[entry + 1]!;
        const row = entries[entry + 2]!;
        let slot = entryLength * (low & (slots - 1));
        while (table[slot + 2] !== 0 && (table[slot] !== low || table[slot + 1] !== high)) {
          slot = (slot + entryLength) % table.length;
        }
        if (table[slot + 2] !== 0) found(part, row, first + row, table[slot + 2]! - 1);
        else {
          table[slot] = low;
          table[slot + 1] = high;
          table[slot + 2] = first + row + 1;
        }
      }
      first += starts.at(-1)!;
    }
  }
}
