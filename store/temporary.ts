// Unfinished work lies in the store, so that a rename can publish it, and under its owner's name, so that it can be
// cleared away after a crash.
import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { namesIn, readUnflushedJson, replaceFile } from "./disk.ts";
import { type ProcessId, stateOf, thisProcess } from "./processes.ts";
import type { Store } from "./store.ts";

const ownerFile = "owner.json";

const remove = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 3 });

export async function withTemporaryFolder<Result>(
  store: Store,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = store.path("temporary", randomUUID());
  mkdirSync(folder, { recursive: true });
  try {
    replaceFile(join(folder, ownerFile), JSON.stringify(thisProcess()), { flush: false });
    return await use(folder);
  } finally {
    await remove(folder);
  }
}

/** Each with the state of its owner, which counts as elsewhere until it has written its name. */
export function temporaryFolders(store: Store) {
  return namesIn(store.path("temporary")).map((name) => {
    const path = store.path("temporary", name);
    const owner = readUnflushedJson<ProcessId>(join(path, ownerFile));
    return { path, owner: owner ? stateOf(owner) : "elsewhere" };
  });
}

export async function removeAbandonedFolders(store: Store): Promise<void> {
  for (const { path, owner } of temporaryFolders(store)) if (owner === "dead") await remove(path);
}
