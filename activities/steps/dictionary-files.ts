// What the steps that make a dictionary read and write.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Counts, countEach, describeCounts, formatCount } from "../../datasets/counts.ts";
import { readStoredEntries, type StoredEntry, writeEntries } from "../../datasets/dictionary/entries.ts";
import type { EntryList } from "../../datasets/dictionary/entry-list.ts";
import { loadNote, saveNote } from "../../datasets/notes.ts";
import { UserError } from "../../plan/errors.ts";
import type { Segment } from "../../text/segment/segmenter.ts";
import type { StepSummary } from "../step.ts";

/** How many entries each source had before any was dropped. A source has no name ("") until it is merged. */
export type Offered = Counts;

export const countEntries = (count: number) => `${formatCount(count)} ${count === 1 ? "entry" : "entries"}`;

export async function loadDictionary(folder: string): Promise<{ entries: StoredEntry[]; offered: Offered }> {
  const entries = await readStoredEntries(folder);
  const offered = existsSync(join(folder, "offered.json")) ? loadNote<Offered>(folder, "offered") : undefined;
  return { entries, offered: offered ?? { "": entries.length } };
}

/** That of a step's optional input. */
export async function segmenterIn([folder]: string[]): Promise<Segment | undefined> {
  return folder ? (await import("../../text/segment/segmenter.ts")).loadSegmenter(folder) : undefined;
}

/** By default all that the list was given counts as offered. `remedy` is for when nothing is left. */
export async function saveDictionary(
  output: (name: string) => string,
  { entries, dropped }: EntryList,
  { offered = { "": entries.length + dropped.length }, remedy = "" }: { offered?: Offered; remedy?: string } = {},
): Promise<StepSummary> {
  const reasons = countEach(dropped.map(({ reason }) => reason));
  const losses = dropped.length > 0 ? ` (dropped ${describeCounts(reasons)})` : "";
  if (entries.length === 0) throw new UserError(`no entry is left${losses}. ${remedy}`.trim());
  await writeEntries(output("dictionary"), entries);
  saveNote(output("dictionary"), "offered", offered);
  await writeEntries(output("dropped"), dropped, { reason: "text" });
  const wordClasses = countEach(entries.map(({ wordClass }) => wordClass));
  return { text: countEntries(entries.length) + losses, rows: entries.length, reasons, wordClasses };
}
