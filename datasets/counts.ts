// Tallies by name, which shards leave in their folders for the step's summary.
import { addCount } from "../text/add-count.ts";
import { loadNote, saveNote } from "./notes.ts";

export type Counts = Record<string, number>;

export function addCounts(all: readonly Counts[]): Counts {
  const total = new Map<string, number>();
  for (const [name, count] of all.flatMap(Object.entries)) addCount(total, name, count);
  return Object.fromEntries(total);
}

export function countEach(names: readonly (string | undefined)[]): Counts {
  const counts = new Map<string, number>();
  for (const name of names) if (name !== undefined) addCount(counts, name);
  return Object.fromEntries(counts);
}

export const sumOf = (counts: Counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);

export function saveCounts(folder: string, counts: Counts): void {
  saveNote(folder, "counts", counts);
}

export function loadCounts(folders: readonly string[]): Counts {
  return addCounts(folders.map((folder) => loadNote<Counts>(folder, "counts")));
}

export const formatCount = (count: number) => count.toLocaleString("en-US");

export const formatPercent = (share: number) => `${(100 * share).toFixed(1)}%`;

export const countOf = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The largest few, as "duplicate: 1,204, empty: 3". */
export function describeCounts(counts: Counts, shown = 6): string {
  const sorted = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .sort(([, a], [, b]) => b - a);
  const items = sorted.slice(0, shown).map(([name, count]) => `${name}: ${formatCount(count)}`);
  return items.join(", ") + (sorted.length > shown ? ` and ${sorted.length - shown} more` : "");
}
