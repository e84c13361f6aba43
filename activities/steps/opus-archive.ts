// Gets one OPUS archive and reads it, for the step or ahead of it.
import { rm, stat } from "node:fs/promises";
import type { Row } from "../../datasets/corpus.ts";
import { download } from "../../datasets/download.ts";
import { readMoses } from "../../datasets/opus/moses.ts";
import { isUserError, UserError } from "../../plan/errors.ts";
import type { OpusArchive } from "../../plan/steps/opus.ts";
import type { Languages } from "../../plan/steps/sources.ts";
import { type DownloadUse, withDownloadFolder } from "../../store/downloads.ts";
import type { Store } from "../../store/store.ts";

interface Reading {
  archive: OpusArchive;
  languages: Languages;
  /** The command that tries again. */
  command: string;
  onRetry(message: string): void;
  use(rows: AsyncGenerator<Row[]>): Promise<void>;
}

/** Gives the archive's size. */
export function archiveReader({ archive, languages, command, onRetry, use }: Reading): DownloadUse<number> {
  const { corpus, version, url } = archive;
  const remedy = `Try again with ${command}, or leave it out with exclude: [${JSON.stringify(corpus)}].`;
  const blame = (error: unknown, problem: string) =>
    isUserError(error)
      ? new UserError(`${corpus} ${version} ${problem}: ${error.message.replace(/\.$/, "")}. ${remedy}`)
      : error;

  return async (folder, signal) => {
    const settings = { signal, onRetry: (cause: string) => onRetry(`${corpus}: ${cause}`) };
    const path = await download(url, folder, settings).catch((error) => {
      throw blame(error, `could not be downloaded from ${url}`);
    });
    try {
      await use(readMoses(path, archive, languages));
    } catch (error) {
      // OPUS gives no checksum, so the damage may have been done on the way.
      if (isUserError(error)) await rm(path);
      throw blame(error, "cannot be read");
    }
    return (await stat(path)).size;
  };
}

/** It is read through, because where the run will be, a damaged one could not be fetched again. */
export function prefetchArchive(store: Store, archive: OpusArchive, languages: Languages, onRetry: Reading["onRetry"]) {
  const use = async (rows: AsyncGenerator<Row[]>) => {
    while (!(await rows.next()).done);
  };
  const reader = archiveReader({ archive, languages, command: "kunar prepare", onRetry, use });
  return withDownloadFolder(store, archive.url, new AbortController().signal, reader);
}
