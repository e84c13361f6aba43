// Tallies by name, which shards leave in their folders for the step's summary.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

export type Counts = Record<string, number>;

export function addCounts(all: readonly Counts[]): Counts {
  const total: Counts = {};
  for (const [name, count] of all.flatMap(Object.entries)) total[name] = (total[name] ?? 0) + count;
  return total;
}

export function saveCounts(folder: string, counts: Counts): Promise<void> {
  return writeFile(join(folder, "counts.json"), JSON.stringify(counts));
}

export async function loadCounts(folders: readonly string[]): Promise<Counts> {
  const all: Counts[] = [];
  for (const folder of folders) all.push(JSON.parse(await readFile(join(folder, "counts.json"), "utf8")));
  return addCounts(all);
}

export const formatCount = (count: number) => count.toLocaleString("en-US");

export const countOf = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The largest few, as "duplicate: 1,204, empty: 3". */
export function describeCounts(counts: Counts, shown = 6): string {
  const sorted = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .sort(([, a], [, b]) => b - a);
  const items = sorted.slice(0, shown).map(([name, count]) => `${name}: ${formatCount(count)}`);
  return items.join(", ") + (sorted.length > shown ? ` and ${sorted.length - shown} more` : "");
}
