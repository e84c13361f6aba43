// Every step that chooses rows gives each one a verdict and divides by it here, so no row can vanish.
import { join } from "node:path";
import { blobValue } from "@duckdb/node-api";
import { linkShards, mapRows, readRows, rowColumnNames, shardFiles, shareFile, writeCorpus } from "./corpus.ts";
import { addCounts, type Counts, countEach, countOf, describeCounts, formatCount, sumOf } from "./counts.ts";
import { copyToParquet, fileList, parquetFiles, withDatabase } from "./database.ts";
import { loadNote, saveNote } from "./notes.ts";
import { createTable } from "./parquet.ts";

export type Destination = "corpus" | "train" | "dev" | "test";

/** The output that a row goes to, or why it is dropped. A user's own reason may be spelt like an output. */
export type Verdict = Destination | { reason: string };

const fileOf = (output: Destination | "dropped") => `${output}.parquet`;

interface PartTally {
  kept: Counts;
  reasons: Counts;
  /** Rows by the corpus that they came in. */
  before: Counts;
  after: Counts;
}

/** Writes a file into `folder` for each output that gets rows. `verdicts` has one entry for each row of the part. */
export async function dividePart(part: string, verdicts: readonly Verdict[], folder: string): Promise<void> {
  const corpora = await mapRows(part, ["corpus"], ({ corpus }) => corpus);
  if (corpora.length !== verdicts.length)
    throw new Error(`Got ${verdicts.length} verdicts for ${corpora.length} rows.`);
  const kept = countEach(verdicts.map((verdict) => (typeof verdict === "string" ? verdict : undefined)));
  for (const [destination, rows] of Object.entries(kept) as [Destination, number][]) {
    const path = join(folder, fileOf(destination));
    if (rows === verdicts.length) shareFile(part, path);
    else await copyRows(part, verdicts, destination, path);
  }
  const drops: Drop[] = [];
  verdicts.forEach((verdict, row) => {
    if (typeof verdict !== "string") drops.push({ row, reason: verdict.reason });
  });
  await dropRows(part, drops, folder);
  saveNote<PartTally>(folder, "tally", {
    kept,
    reasons: countEach(drops.map(({ reason }) => reason)),
    before: countEach(corpora),
    after: countEach(corpora.filter((_, row) => typeof verdicts[row] === "string")),
  });
}

function copyRows(part: string, verdicts: readonly Verdict[], destination: Destination, path: string): Promise<void> {
  const chosen = new Uint8Array(Math.ceil(verdicts.length / 8));
  verdicts.forEach((verdict, row) => {
    if (verdict === destination) chosen[row >>> 3]! |= 0x80 >>> (row & 7);
  });
  const query = `FROM ${parquetFiles} WHERE get_bit($chosen::BIT, file_row_number::INTEGER)`;
  const parameters = { files: fileList(part), chosen: blobValue(chosen) };
  return withDatabase("", (database) => copyToParquet(database, query, path, parameters));
}

export interface Drop {
  row: number;
  reason: string;
}

/** Writes the part's share of the `dropped` output into `folder`. */
export async function dropRows(part: string, drops: readonly Drop[], folder: string): Promise<void> {
  if (drops.length === 0) return;
  await withDatabase("", async (database) => {
    await createTable(database, "drops", { row: "integer", reason: "text" }, drops);
    const query = `
      SELECT part.*, reason FROM ${parquetFiles} part JOIN drops ON part.file_row_number = drops.row ORDER BY drops.row`;
    await copyToParquet(database, query, join(folder, fileOf("dropped")), { files: fileList(part) });
  });
}

export function linkOutput(folders: readonly string[], name: Destination | "dropped", output: string): void {
  linkShards(folders, fileOf(name), output);
}

/** For an output that takes a few rows from each part, and would otherwise be many tiny files. */
export async function packOutput(folders: readonly string[], name: Destination, output: string): Promise<void> {
  async function* batches() {
    for (const file of shardFiles(folders, fileOf(name))) yield* readRows(file, rowColumnNames);
  }
  await writeCorpus(output, batches());
}

/** What every such step says in its summary, and the rows in each output. */
export function tally(folders: readonly string[]) {
  const parts = folders.map((folder) => loadNote<PartTally>(folder, "tally"));
  const total = (name: keyof PartTally) => addCounts(parts.map((part) => part[name]));
  const [reasons, after] = [total("reasons"), new Map(Object.entries(total("after")))];
  const corpora = Object.entries(total("before")).map(
    ([name, before]) => [name, { before, after: after.get(name) ?? 0 }] as const,
  );
  return {
    kept: { corpus: 0, train: 0, dev: 0, test: 0, ...total("kept") } satisfies Record<Destination, number>,
    dropped: sumOf(reasons),
    reasons,
    ...(corpora.length > 0 && { byCorpus: Object.fromEntries(corpora) }),
  };
}

export function describeDropped({ dropped, reasons }: { dropped: number; reasons: Counts }): string {
  return dropped === 0 ? "none dropped" : `${formatCount(dropped)} dropped (${describeCounts(reasons)})`;
}

/** The summary of a step with one `corpus` output. */
export function summarizeKept(folders: readonly string[]) {
  const { kept, ...details } = tally(folders);
  return { text: `${countOf(kept.corpus, "row")} kept, ${describeDropped(details)}`, rows: kept.corpus, ...details };
}
