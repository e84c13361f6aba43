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
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function removeAbandonedFolders(store: Store): Promise<void> {
  for (const name of namesIn(store.path("temporary"))) {
    const folder = store.path("temporary", name);
    const owner = readUnflushedJson<ProcessId>(join(folder, ownerFile));
    if (owner && stateOf(owner) === "dead") await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
