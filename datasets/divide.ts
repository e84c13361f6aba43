// Every step that chooses rows gives each one a verdict and divides by it here, so no row can vanish.
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { listValue } from "@duckdb/node-api";
import {
  countRows,
  linkShards,
  listParts,
  type Row,
  rowColumns,
  shardFiles,
  shareFile,
  writeCorpus,
} from "./corpus.ts";
import { type Counts, countOf, describeCounts, formatCount, loadCounts, saveCounts } from "./counts.ts";
import { copyToParquet, fileList, parquetFiles, withDatabase } from "./database.ts";
import type { Job } from "./job.ts";
import { createTable, readTable } from "./parquet.ts";

const destinations = ["corpus", "train", "dev", "test"] as const;

export type Destination = (typeof destinations)[number];

export type Reason =
  | "empty"
  | "copied"
  | "markup"
  | "too-long"
  | "length-ratio"
  | "duplicate"
  | "held-out"
  | "repeats-dev"
  | "repeats-test"
  | "not-sampled";

/** The output that a row goes to, or the reason for dropping it. */
export type Verdict = Destination | Reason;

const isDestination = (verdict: string) => (destinations as readonly string[]).includes(verdict);

const fileOf = (output: Destination | "dropped") => `${output}.parquet`;

/** Writes a file into `folder` for each output that gets rows. `verdicts` has one entry for each row of the part. */
export async function dividePart(part: string, verdicts: readonly Verdict[], folder: string): Promise<void> {
  const counts: Counts = {};
  for (const verdict of verdicts) counts[verdict] = (counts[verdict] ?? 0) + 1;
  await saveCounts(folder, counts);
  const whole = destinations.find((destination) => counts[destination] === verdicts.length);
  if (whole) return shareFile(part, join(folder, fileOf(whole)));

  await withDatabase(join(folder, "spill"), async (database) => {
    const rows = verdicts.map((reason) => ({ reason }));
    await createTable(database, "verdicts", { reason: "text" }, rows);
    const copy = (output: Destination | "dropped", columns: string, chosen: string[]) =>
      copyToParquet(
        database,
        `SELECT ${columns} FROM ${parquetFiles} part POSITIONAL JOIN verdicts WHERE list_contains($chosen, reason)`,
        join(folder, fileOf(output)),
        { files: fileList(part), chosen: listValue(chosen) },
      );
    for (const destination of destinations) if (counts[destination]) await copy(destination, "part.*", [destination]);
    const reasons = Object.keys(counts).filter((verdict) => !isDestination(verdict));
    if (reasons.length > 0) await copy("dropped", "*", reasons);
  });
}

/** Divides each part in turn, and returns the folders. `first` is the position in the corpus of the part's first row. */
export async function divideCorpus(
  job: Job,
  corpus: string,
  judge: (part: { path: string; index: number; first: number }) => Promise<readonly Verdict[]>,
): Promise<string[]> {
  const total = await countRows(corpus);
  const folders: string[] = [];
  let first = 0;
  for (const [index, path] of listParts(corpus).entries()) {
    job.signal.throwIfAborted();
    const verdicts = await judge({ path, index, first });
    const folder = await mkdtemp(join(job.scratch, "part-"));
    await dividePart(path, verdicts, folder);
    folders.push(folder);
    first += verdicts.length;
    job.progress({ done: first, total, unit: "rows" });
  }
  return folders;
}

export function linkOutput(folders: readonly string[], name: Destination | "dropped", output: string): void {
  linkShards(folders, fileOf(name), output);
}

/** For an output that takes a few rows from each part, and would otherwise be many tiny files. */
export async function packOutput(folders: readonly string[], name: Destination, output: string): Promise<void> {
  await writeCorpus(output, readTable<Row>(shardFiles(folders, fileOf(name)), rowColumns));
}

export interface Tally {
  kept: Record<Destination, number>;
  dropped: number;
  reasons: Counts;
}

export async function tally(folders: readonly string[]): Promise<Tally> {
  const { corpus = 0, train = 0, dev = 0, test = 0, ...reasons } = await loadCounts(folders);
  const dropped = Object.values(reasons).reduce((sum, count) => sum + count, 0);
  return { kept: { corpus, train, dev, test }, dropped, reasons };
}

export function describeDropped({ dropped, reasons }: Tally): string {
  return dropped === 0 ? "none dropped" : `${formatCount(dropped)} dropped (${describeCounts(reasons)})`;
}

/** The summary of a step with one `corpus` output. */
export async function summarizeKept(folders: readonly string[]) {
  const counted = await tally(folders);
  const { kept, dropped, reasons } = counted;
  return {
    text: `${countOf(kept.corpus, "row")} kept, ${describeDropped(counted)}`,
    rows: kept.corpus,
    dropped,
    reasons,
  };
}
