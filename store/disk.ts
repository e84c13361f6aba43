// File operations that a crash at any moment leaves either done or not done.
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { mkdir, open, readdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? "");
}

export function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

export function readJson<Value>(path: string): Value | undefined {
  return unlessMissing(() => JSON.parse(readFileSync(path, "utf8")) as Value);
}

/** For files that are not worth flushing, and that a power cut may therefore leave empty. */
export function readUnflushedJson<Value>(path: string): Value | undefined {
  try {
    return readJson<Value>(path);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function writeFlushed(path: string, text: string): void {
  writeFileSync(path, text, { flush: true });
}

export function replaceFile(path: string, text: string, { flush = true } = {}): void {
  const draft = join(dirname(path), `.${randomUUID()}`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, text, { flush });
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
  renameSync(draft, path);
}

/** The sorted names in a folder; none if it does not exist. */
export function namesIn(folder: string): string[] {
  return (unlessMissing(() => readdirSync(folder)) ?? []).sort();
}

/** The sorted paths, relative to the folder, of all the files below it. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) =>
      entry.isDirectory() ? filesIn(join(folder, entry.name)).map((path) => `${entry.name}/${path}`) : [entry.name],
    )
    .sort();
}

export async function flush(path: string): Promise<void> {
  const handle = await open(path, "r");
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Makes a finished folder appear whole. Returns false, and leaves it, if another with content is already there. */
export async function publishFolder(draft: string, destination: string): Promise<boolean> {
  for (const path of [...(await readdir(draft, { recursive: true })), "."]) await flush(join(draft, path));
  await mkdir(dirname(destination), { recursive: true });
  try {
    await rename(draft, destination);
  } catch (error) {
    if (hasCode(error, "ENOTEMPTY", "EEXIST")) return false;
    throw error;
  }
  await flush(dirname(destination));
  return true;
}
