import { readAllRows } from "../corpus.ts";

export interface Entry {
  source: string;
  target: string;
  /** In lower case, as "noun" or "verb". */
  wordClass?: string;
}

export function readEntries(folder: string): Promise<Entry[]> {
  return readAllRows([folder], ["source", "target"]);
}
