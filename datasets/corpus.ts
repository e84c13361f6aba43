// A corpus is a folder of part-NNNNN.parquet files, read in that order. A part is the unit of work and of memory.

import { constants, copyFileSync, existsSync, linkSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { collect } from "./collect.ts";
import { type Columns, countTableRows, type Rows, writeTable } from "./parquet.ts";
import { readParts } from "./read-parts.ts";

export interface Row extends Provenance {
  /** The working text, which normalisation and transliteration change. */
  source: string;
  target: string;
  /** The text as it was read. */
  originalSource: string;
  originalTarget: string;
  /** File and line, never with an absolute path. */
  origin: string;
}

/** What some formats know about a row. What is unknown is stored as null. */
export interface Provenance {
  /** The named corpus that it came in, such as OPUS's "TED2020". */
  corpus?: string;
  /** The recording, text or book. */
  document?: string;
  speaker?: string;
  /** Its place in the recording, in milliseconds. */
  start?: number;
  end?: number;
}

export interface DroppedRow extends Row {
  reason: string;
}

export const rowColumns = {
  source: "text",
  target: "text",
  originalSource: { sameAs: "source" },
  originalTarget: { sameAs: "target" },
  origin: "text",
  corpus: "text",
  document: "text",
  speaker: "text",
  start: "integer",
  end: "integer",
} satisfies Record<keyof Row, Columns[string]>;

export const textColumns = ["source", "target", "originalSource", "originalTarget"] as const;

export type Texts = Pick<Row, (typeof textColumns)[number]>;

export const originalOf = { source: "originalSource", target: "originalTarget" } as const;

export const droppedColumns = { ...rowColumns, reason: "text" } satisfies Columns;

export function rawRow(source: string, target: string, origin: string): Row {
  return { source, target, originalSource: source, originalTarget: target, origin };
}

export function partName(index: number): string {
  return `part-${String(index).padStart(5, "0")}.parquet`;
}

/** The full paths of a corpus's parts, in order. */
export function listParts(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => /^part-\d+\.parquet$/.test(name));
  return names.sort((a, b) => a.length - b.length || (a < b ? -1 : 1)).map((name) => join(folder, name));
}

const partsOf = (folderOrPart: string) => (statSync(folderOrPart).isFile() ? [folderOrPart] : listParts(folderOrPart));

export function countRows(folderOrPart: string): Promise<number> {
  return countTableRows(partsOf(folderOrPart));
}

/** The rows in the parts before this one of its corpus. */
export function countRowsBefore(part: string): Promise<number> {
  const parts = listParts(dirname(part));
  return countTableRows(parts.slice(0, parts.indexOf(part)));
}

export const rowColumnNames = Object.keys(rowColumns) as (keyof Row)[];

export function pickColumns(names: readonly (keyof Row)[]): Columns {
  return Object.fromEntries(names.map((name) => [name, rowColumns[name]]));
}

export async function* readRows<Column extends keyof Row>(
  folderOrPart: string,
  columns: readonly Column[],
): AsyncGenerator<Pick<Row, Column>[]> {
  yield* readParts<Pick<Row, Column>>(partsOf(folderOrPart), pickColumns(columns));
}

/** For corpora or parts that fit in memory. */
export async function readAllRows<Column extends keyof Row>(paths: readonly string[], columns: readonly Column[]) {
  return collect(readParts<Pick<Row, Column>>(paths.flatMap(partsOf), pickColumns(columns)));
}

export const readTexts = (corpora: readonly string[]): Promise<Texts[]> => readAllRows(corpora, textColumns);

/** What `use` makes of each row of one part. */
export async function mapRows<Column extends keyof Row, Result>(
  part: string,
  columns: readonly Column[],
  use: (row: Pick<Row, Column>, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for await (const batch of readRows(part, columns)) for (const row of batch) results.push(use(row, results.length));
  return results;
}

export function writePart(path: string, rows: Rows<Row>): Promise<void> {
  return writeTable(path, rowColumns, rows);
}

export function writeDropped(path: string, rows: Rows<DroppedRow>): Promise<void> {
  return writeTable(path, droppedColumns, rows);
}

// Less than one Parquet row group, so a part's bytes do not depend on how its rows arrived.
const rowsPerPart = 100_000;
const charactersPerPart = 50_000_000;

/** Writes rows as parts of bounded size, and returns how many rows there were. */
export async function writeCorpus(folder: string, batches: Iterable<Row[]> | AsyncIterable<Row[]>): Promise<number> {
  let [parts, total, characters] = [0, 0, 0];
  let pending: Row[] = [];
  // DuckDB compresses one part on its own thread while the next is gathered.
  let writing = Promise.resolve();
  const flush = async () => {
    await writing;
    writing = writePart(join(folder, partName(parts++)), pending);
    // A failure is thrown where it is next awaited.
    writing.catch(() => {});
    total += pending.length;
    pending = [];
    characters = 0;
  };
  try {
    for await (const batch of batches) {
      for (const row of batch) {
        pending.push(row);
        characters += row.source.length + row.target.length;
        if (pending.length === rowsPerPart || characters >= charactersPerPart) await flush();
      }
    }
    if (pending.length > 0) await flush();
  } finally {
    await writing;
  }
  return total;
}

/** Parts never change, so corpora may share them. Some file systems have no hard links. */
export function shareFile(existing: string, path: string): void {
  try {
    linkSync(existing, path);
  } catch {
    copyFileSync(existing, path, constants.COPYFILE_EXCL);
  }
}

/** Makes the files the parts of `output`, in this order. */
export function linkParts(paths: readonly string[], output: string): void {
  paths.forEach((path, index) => {
    shareFile(path, join(output, partName(index)));
  });
}

/** The file called `name` in each shard's folder that has one. */
export function shardFiles(folders: readonly string[], name: string): string[] {
  return folders.map((folder) => join(folder, name)).filter(existsSync);
}

export function linkShards(folders: readonly string[], name: string, output: string): void {
  linkParts(shardFiles(folders, name), output);
}
