// Small things that a shard leaves in its folder for a later one, or for the step's summary.
import { closeSync, openSync, readFileSync, readSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export function saveNote<Note>(folder: string, name: string, note: Note): void {
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(note));
}

export function loadNote<Note>(folder: string, name: string): Note {
  return JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
}

export function saveNumbers(folder: string, name: string, numbers: Uint32Array): void {
  writeFileSync(join(folder, name), numbers);
}

/** Those from `start` to before `end`, or else all. */
export function loadNumbers(folder: string, name: string, start = 0, end?: number): Uint32Array {
  const [path, bytesEach] = [join(folder, name), Uint32Array.BYTES_PER_ELEMENT];
  const numbers = new Uint32Array((end ?? statSync(path).size / bytesEach) - start);
  if (numbers.length === 0) return numbers;
  const file = openSync(path, "r");
  try {
    const read = readSync(file, numbers, 0, numbers.byteLength, start * bytesEach);
    if (read < numbers.byteLength) throw new Error(`${path} is cut short.`);
    return numbers;
  } finally {
    closeSync(file);
  }
}
