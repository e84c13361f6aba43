// Files from outside a plan, kept under the hash of their bytes.
import { constants, existsSync } from "node:fs";
import { copyFile, link, mkdir, rename, stat } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "../plan/errors.ts";
import { digestOf, digestOfFile, digestOfText } from "./digest.ts";
import { flush, hasCode, readUnflushedJson, replaceFile } from "./disk.ts";
import type { Store } from "./store.ts";
import { withTemporaryFolder } from "./temporary.ts";

/** A file whose digest is known, and that may not be in the store yet. */
export interface FoundFile {
  name: string;
  digest: string;
  path: string;
  /** Where to note the digest, so that the file is not read again while it stays untouched. */
  note?: string;
}

/** A file that is made at submission, and so has no path yet. */
export interface MadeFile {
  name: string;
  digest: string;
  text: string;
}

export function madeFile(name: string, text: string): MadeFile {
  return { name, digest: digestOfText(text), text };
}

export async function keepMadeFile(store: Store, { digest, text }: MadeFile): Promise<void> {
  replaceFile(storedFilePath(store, digest), text);
  await flush(store.path("files"));
}

/** A file changed twice within one tick of its file system's clock keeps its times. */
const settledMs = 2000;

export function storedFilePath(store: Store, digest: string): string {
  return store.path("files", digest);
}

/** Writes nothing. */
export async function hashUserFile(store: Store, name: string, path: string): Promise<FoundFile> {
  const { dev, ino, size, mtimeNs, ctimeNs, ctimeMs } = await stat(path, { bigint: true });
  const note = store.path("files", "known", digestOf([path, dev, ino, size, mtimeNs, ctimeNs].join()));
  const settled = Date.now() - Number(ctimeMs) > settledMs;
  const digest = readUnflushedJson<string>(note) ?? (await digestOfFile(path));
  return { name, path, digest, note: settled ? note : undefined };
}

/** Links a file of the store's own. Copies any other, because its owner may still edit it. */
export async function keepFile(store: Store, { path, digest, note }: FoundFile): Promise<void> {
  const destination = storedFilePath(store, digest);
  if (!existsSync(destination)) {
    await mkdir(store.path("files"), { recursive: true });
    if (path.startsWith(`${store.path("artifacts")}/`)) {
      await link(path, destination).catch((error) => hasCode(error, "EEXIST") || Promise.reject(error));
    } else {
      await withTemporaryFolder(store, async (folder) => {
        const copy = join(folder, "copy");
        await copyFile(path, copy, constants.COPYFILE_FICLONE);
        if ((await digestOfFile(copy)) !== digest) {
          throw new UserError(`${path} changed while it was being read. Run again once it is complete.`);
        }
        await flush(copy);
        await rename(copy, destination);
      });
    }
    await flush(store.path("files"));
  }
  if (note && !existsSync(note)) replaceFile(note, JSON.stringify(digest), { flush: false });
}
