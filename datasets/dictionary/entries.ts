// A dictionary is stored as a corpus with one more column. An entry's `corpus` names the dictionary that it came in.

import { join } from "node:path";
import { collect } from "../collect.ts";
import { listParts, partName, type Row, rowColumns } from "../corpus.ts";
import { type Columns, writeTable } from "../parquet.ts";
import { readParts } from "../read-parts.ts";

export interface Entry {
  source: string;
  target: string;
  /** In lower case, as "noun" or "verb". */
  wordClass?: string;
}

export interface StoredEntry extends Entry, Row {}

const entryColumns = { ...rowColumns, wordClass: "text" } satisfies Columns;

const entriesPerPart = 100_000;

export function readEntries(folder: string): Promise<Entry[]> {
  return collect(readParts<Entry>(listParts(folder), { source: "text", target: "text", wordClass: "text" }));
}

export function readStoredEntries(folder: string): Promise<StoredEntry[]> {
  return collect(readParts<StoredEntry>(listParts(folder), entryColumns));
}

export async function writeEntries(folder: string, entries: readonly StoredEntry[], more: Columns = {}): Promise<void> {
  for (let part = 0; part * entriesPerPart < entries.length; part++) {
    const rows = entries.slice(part * entriesPerPart, (part + 1) * entriesPerPart);
    await writeTable(join(folder, partName(part)), { ...entryColumns, ...more }, rows);
  }
}
