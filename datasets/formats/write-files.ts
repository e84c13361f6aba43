// Writes rows in the format that a path's ending names. Files appear whole, or not at all.
import { randomUUID } from "node:crypto";
import { type FileHandle, mkdir, open, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { UserError } from "../../plan/errors.ts";
import { type Row, shareFile } from "../corpus.ts";
import { jsonLinesLayout, type Layout, plainLayout, tmxLayout, tsvLayout, type WrittenLanguages } from "./writers.ts";

interface Destination {
  path: string;
  layout: Layout;
}

function destinationsOf(path: string, languages: WrittenLanguages): Destination[] {
  const packing = /\.gz$/i.exec(path)?.[0] ?? "";
  const bare = path.slice(0, path.length - packing.length);
  const ending = extname(bare).toLowerCase();
  const { source, target } = languages;
  if (ending === ".jsonl" || ending === ".ndjson") return [{ path, layout: jsonLinesLayout }];
  if (ending === ".tsv") return [{ path, layout: tsvLayout(languages) }];
  if (ending === ".tmx") return [{ path, layout: tmxLayout(languages) }];
  if (path.endsWith("/") || /^\.(csv|xlsx?|json|parquet|xml|xlf|xliff|eaf|flextext|zip|xz|zstd?|bz2)$/.test(ending)) {
    throw new UserError(
      `cannot write ${path}. End the name in .jsonl, .tsv or .tmx, or give one such as "train" for line-parallel files.`,
    );
  }
  if (!target) return [{ path, layout: plainLayout("source") }];
  const isReplaced = [".txt", `.${source}`, `.${target}`].includes(extname(bare));
  const stem = isReplaced ? bare.slice(0, -ending.length) : bare;
  return (["source", "target"] as const).map((side) => ({
    path: `${stem}.${source === target ? side : languages[side]}${ending === ".txt" ? ".txt" : ""}${packing}`,
    layout: plainLayout(side),
  }));
}

async function refuseToOverwrite(path: string, inputs: readonly string[]): Promise<void> {
  const existing = await stat(path, { bigint: true }).catch(() => undefined);
  if (!existing) return;
  if (!existing.isFile()) throw new UserError(`${path} is not a file. Choose another name for the output.`);
  for (const input of inputs) {
    const { dev, ino } = await stat(input, { bigint: true });
    if (dev === existing.dev && ino === existing.ino)
      throw new UserError(`${path} is one of the files being read. Choose another name for the output.`);
  }
}

const hiddenBeside = (path: string) => join(dirname(path), `.${basename(path)}.${randomUUID().slice(0, 8)}`);

/** Never replaces a file, even one that appears meanwhile. `isWanted` is asked once the content is whole. */
export async function writeNewFile(path: string, content: AsyncIterable<string | Uint8Array>, isWanted: () => boolean) {
  const unfinished = hiddenBeside(path);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(unfinished, content, { flag: "wx", flush: true });
    if (isWanted()) shareFile(unfinished, path);
    return isWanted();
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    throw syscall ? new UserError(`cannot write ${path} (${code}). Choose another place with --output.`) : error;
  } finally {
    await rm(unfinished).catch(() => {});
  }
}

export interface Written {
  paths: string[];
  rows: number;
  /** Rows in which a space stands for something that the format cannot hold. */
  altered: number;
}

export async function writeFiles(
  path: string,
  batches: AsyncIterable<Row[]> | Iterable<Row[]>,
  languages: WrittenLanguages,
  inputs: readonly string[] = [],
  signal?: AbortSignal,
): Promise<Written> {
  const destinations = destinationsOf(path, languages);
  for (const destination of destinations) await refuseToOverwrite(destination.path, inputs);
  await mkdir(dirname(path), { recursive: true });
  const written: Written = { paths: destinations.map((destination) => destination.path), rows: 0, altered: 0 };
  const { forbidden } = destinations[0]!.layout;
  const fitted = (row: Row): Row => {
    if (!forbidden) return row;
    const [source, target] = [row.source.replace(forbidden, " "), row.target.replace(forbidden, " ")];
    if (source === row.source && target === row.target) return row;
    written.altered++;
    return { ...row, source, target };
  };

  const drafts: (Destination & { draft: string; handle: FileHandle })[] = [];
  const append = async (textFor: (layout: Layout) => string | undefined) => {
    signal?.throwIfAborted();
    for (const { layout, handle } of drafts) {
      const text = textFor(layout);
      // Gzip members in a row are one gzip file.
      if (text) await handle.appendFile(/\.gz$/i.test(path) ? gzipSync(text) : text);
    }
  };
  try {
    for (const destination of destinations) {
      const draft = hiddenBeside(destination.path);
      drafts.push({ ...destination, draft, handle: await open(draft, "wx") });
    }
    await append(({ head }) => head);
    for await (const batch of batches) {
      const rows = batch.map(fitted);
      await append(({ line }) => rows.map(line).join(""));
      written.rows += rows.length;
    }
    await append(({ tail }) => tail);
    for (const { handle } of drafts) await handle.sync();
    for (const file of drafts) await rename(file.draft, file.path);
  } finally {
    for (const { handle, draft } of drafts) {
      await handle.close();
      await rm(draft, { force: true });
    }
  }
  return written;
}
