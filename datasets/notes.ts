// Small things that a shard leaves in its folder for a later one, or for the step's summary.
import { readFileSync, writeFileSync } from "node:fs";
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

export function loadNumbers(folder: string, name: string): Uint32Array {
  // Copied, because a small file's bytes lie unaligned in a shared pool.
  return new Uint32Array(new Uint8Array(readFileSync(join(folder, name))).buffer);
}
