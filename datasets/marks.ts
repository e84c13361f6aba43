// One bit for each row of a corpus, saved by the shard that sees all parts for those that each divide one.
import { loadNumbers, saveNumbers } from "./notes.ts";

export class Marks {
  readonly #parts: Uint32Array[];

  /** `sizes` has the rows in each part. */
  constructor(sizes: readonly number[]) {
    this.#parts = sizes.map((rows) => new Uint32Array(Math.ceil(rows / 32)));
  }

  mark(part: number, row: number): void {
    this.#parts[part]![row >>> 5]! |= 1 << (row & 31);
  }

  save(folder: string): void {
    const starts = [this.#parts.length + 1];
    for (const part of this.#parts) starts.push(starts.at(-1)! + part.length);
    const numbers = new Uint32Array(starts.at(-1)!);
    numbers.set(starts);
    for (const [index, part] of this.#parts.entries()) numbers.set(part, starts[index]);
    saveNumbers(folder, "marks", numbers);
  }
}

export function loadMarks(folder: string, part: number): (row: number) => boolean {
  const [start, end] = loadNumbers(folder, "marks", part, part + 2);
  const bits = loadNumbers(folder, "marks", start, end);
  return (row) => (bits[row >>> 5]! & (1 << (row & 31))) !== 0;
}
